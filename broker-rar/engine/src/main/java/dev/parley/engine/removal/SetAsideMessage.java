package dev.parley.engine.removal;

import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.admin.SetAsideReason;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.StoredContent;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Message;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** A message that has been taken out of its dialog. It refers to nothing, so it outlasts every DROP. */
public record SetAsideMessage(
        UUID id, DialogFacts facts, Message message, long at, SetAsideReason reason, String rootCause)
        implements SkippedMessage, StoredContent {

    public static SetAsideMessage decode(UUID id, Content note) {
        Fields fields = new Fields(note);
        DialogFacts facts = new DialogFacts(
                fields.id(), fields.id(), fields.next(Boolean.class), fields.text(), fields.text(), fields.text());
        Message message = new Message(
                fields.number(),
                new Message.Label(fields.constant(MessageKind.class), fields.text(), fields.constant(Validation.class)),
                new Content(note.body(), fields.next(byte[].class)),
                fields.number(),
                0,
                new Message.Failures((int) fields.number(), fields.number(), fields.text()),
                Message.Deliveries.NONE);
        long at = fields.number();
        // Format 1 kept only poison messages.
        return fields.hasMore()
                ? new SetAsideMessage(id, facts, message, at, fields.constant(SetAsideReason.class), fields.text())
                : new SetAsideMessage(
                        id,
                        facts,
                        message,
                        at,
                        SetAsideReason.POISON,
                        message.failures().rootCause());
    }

    public Content encode() {
        return Fields.encode(
                message.content().body(),
                facts.handle(),
                facts.conversation(),
                facts.initiator(),
                facts.service(),
                facts.farService(),
                facts.contract(),
                message.sequence(),
                message.kind(),
                type(),
                validation(),
                message.content().envelope(),
                message.enqueuedAt(),
                failures(),
                message.failures().lastAt(),
                lastFailure().orElse(""),
                at,
                reason,
                rootCause);
    }

    @Override
    public Optional<String> lastFailure() {
        return Optional.ofNullable(message.failures().lastCause()).filter(cause -> !cause.isEmpty());
    }

    @Override
    public UUID dialog() {
        return facts.handle();
    }

    @Override
    public UUID conversationId() {
        return facts.conversation();
    }

    @Override
    public String service() {
        return facts.service();
    }

    @Override
    public String farService() {
        return facts.farService();
    }

    @Override
    public String contract() {
        return facts.contract();
    }

    @Override
    public Instant skippedAt() {
        return Instant.ofEpochMilli(at);
    }
}
