package dev.parley.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.admin.ParkedGroup;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.Fields;
import dev.parley.engine.store.Message;
import java.time.Instant;
import java.util.UUID;

/** Why a group is parked. */
record Parking(UUID id, String service, UUID dialog, long sequenceNumber, String type, Instant parkedAt, String cause)
        implements ParkedGroup {

    static Parking of(Pick poison, Engine engine) {
        Endpoint.Terms terms = poison.dialog().terms();
        Message message = poison.message();
        return new Parking(
                poison.dialog().group(),
                engine.catalogs().current().nameOf(terms.service()),
                terms.handle(),
                message.sequence(),
                message.label().type(),
                Instant.ofEpochMilli(engine.now()),
                String.valueOf(message.failures().lastCause()));
    }

    static Parking decode(UUID group, Content note) {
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

    Content encode() {
        return Fields.encode(new byte[0], service, dialog, sequenceNumber, type, parkedAt.toEpochMilli(), cause);
    }
}
