package dev.parley.engine.poison;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.admin.ParkedGroup;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Message;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.UnitOfWork;
import java.time.Instant;
import java.util.UUID;

/** Why a group is parked. */
public record Parking(
        UUID id, String service, UUID dialog, long sequenceNumber, String type, Instant parkedAt, String cause)
        implements ParkedGroup {

    static Parking of(Candidate poison, UnitOfWork unit) {
        ConversationEndpoint.Terms terms = poison.dialog().terms();
        Message message = poison.message();
        return new Parking(
                poison.dialog().group(),
                unit.catalog().nameOf(terms.service()),
                terms.handle(),
                message.sequence(),
                message.label().type(),
                Instant.ofEpochMilli(unit.now()),
                String.valueOf(message.failures().lastCause()));
    }

    public static Parking decode(UUID group, Content note) {
        Fields fields = new Fields(note);
        return new Parking(
                group,
                fields.text(),
                fields.id(),
                fields.number(),
                fields.text(),
                Instant.ofEpochMilli(fields.number()),
                fields.text());
    }

    @Override
    public UUID messageId() {
        return UUID.nameUUIDFromBytes((dialog + "/" + sequenceNumber).getBytes(UTF_8));
    }

    public Content encode() {
        return Fields.encode(new byte[0], service, dialog, sequenceNumber, type, parkedAt.toEpochMilli(), cause);
    }
}
