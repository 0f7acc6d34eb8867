package dev.parley.runtime.broker;

import java.time.InstantSource;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Version 7 UUIDs, each greater than the last. So a new dialog touches few index pages, and delayed messages that fall
 * due in the same millisecond are queued in the order of sending. Thread-safe.
 */
final class TimeOrderedIds implements Supplier<UUID> {

    private final InstantSource clock;
    private final AtomicLong last = new AtomicLong(Long.MIN_VALUE);

    TimeOrderedIds(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public UUID get() {
        UUID random = UUID.randomUUID();
        long millis = clock.millis();
        // Each millisecond counts from a random start, which keeps the ids of different nodes apart.
        long start = (millis << 12) | (random.getMostSignificantBits() & 0x07FF);
        long tick = last.updateAndGet(before -> before >> 12 < millis ? start : before + 1);
        return new UUID(((tick >> 12) << 16) | 0x7000 | (tick & 0x0FFF), random.getLeastSignificantBits());
    }
}
