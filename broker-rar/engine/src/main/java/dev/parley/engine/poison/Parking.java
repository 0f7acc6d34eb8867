package dev.parley.engine.poison;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.admin.ParkedGroup;
import dev.parley.engine.table.ParkedGroupRow;
import java.time.Instant;
import java.util.UUID;

/** A parked group, as an operator sees it. */
public record Parking(ParkedGroupRow row) implements ParkedGroup {

    @Override
    public UUID id() {
        return row.id();
    }

    @Override
    public String service() {
        return row.service();
    }

    @Override
    public UUID dialog() {
        return row.dialog();
    }

    @Override
    public long sequenceNumber() {
        return row.sequenceNumber();
    }

    @Override
    public String type() {
        return row.type();
    }

    @Override
    public String cause() {
        return row.cause();
    }

    @Override
    public Instant parkedAt() {
        return Instant.ofEpochMilli(row.parkedAt());
    }

    @Override
    public UUID messageId() {
        return UUID.nameUUIDFromBytes((dialog() + "/" + sequenceNumber()).getBytes(UTF_8));
    }
}
