package dev.parley.engine.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** When a node last read a queue. The id is a hash of the two. */
public record QueueReaderRow(UUID id, UUID node, int queue, long readAt) implements Row {

    public static QueueReaderRow of(UUID node, int queue, long readAt) {
        return new QueueReaderRow(UUID.nameUUIDFromBytes((node + "/" + queue).getBytes(UTF_8)), node, queue, readAt);
    }
}
