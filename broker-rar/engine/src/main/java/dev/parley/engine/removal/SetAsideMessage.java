package dev.parley.engine.removal;

import dev.parley.admin.SetAsideReason;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.StoredContent;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.table.SetAsideRow;
import java.time.Instant;
import java.util.UUID;

/** A message that has been taken out of its dialog. It refers to nothing, so it outlasts every DROP. */
public record SetAsideMessage(
        UUID id, Addressee addressee, Message message, long at, SetAsideReason reason, String rootCause)
        implements SkippedMessage, StoredContent {

    public static SetAsideMessage of(SetAsideRow row) {
        return of(row, new Content(row.body(), row.envelope()));
    }

    public static SetAsideMessage of(SetAsideRow row, Content content) {
        return new SetAsideMessage(
                row.id(),
                new Addressee(
                        new DialogFacts(
                                row.dialog(),
                                row.conversation(),
                                row.initiator(),
                                row.service(),
                                row.farService(),
                                row.contract()),
                        row.groupId(),
                        row.priority()),
                new Message(
                        row.sequenceNumber(),
                        new Message.Label(row.kind(), row.type(), row.validation()),
                        content,
                        row.enqueuedAt(),
                        0,
                        new Message.Failures(row.failures(), row.failedAt(), row.failure()),
                        Message.Deliveries.NONE),
                row.setAsideAt(),
                row.reason(),
                row.rootCause());
    }

    public DialogFacts facts() {
        return addressee.facts();
    }

    public SetAsideMessage with(Content other) {
        return new SetAsideMessage(id, addressee, message.with(other), at, reason, rootCause);
    }

    SetAsideRow toRow() {
        return new SetAsideRow(
                id,
                facts().handle(),
                facts().conversation(),
                facts().initiator(),
                facts().service(),
                facts().farService(),
                facts().contract(),
                addressee.group(),
                addressee.priority(),
                message.sequence(),
                message.kind(),
                type(),
                validation(),
                message.enqueuedAt(),
                failures(),
                message.failures().lastAt(),
                at,
                reason,
                rootCause,
                message.failures().lastCause(),
                message.content().envelope(),
                message.content().body());
    }

    @Override
    public UUID dialog() {
        return facts().handle();
    }

    @Override
    public UUID conversationId() {
        return facts().conversation();
    }

    @Override
    public String service() {
        return facts().service();
    }

    @Override
    public String farService() {
        return facts().farService();
    }

    @Override
    public String contract() {
        return facts().contract();
    }

    @Override
    public Instant skippedAt() {
        return Instant.ofEpochMilli(at);
    }
}
