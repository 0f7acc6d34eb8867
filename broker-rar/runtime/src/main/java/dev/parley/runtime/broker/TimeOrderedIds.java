package dev.parley.runtime.broker;

import java.time.InstantSource;
import java.util.UUID;
import java.util.function.Supplier;

/** Version 7 UUIDs. Ids made together sort together, so a new dialog touches few index pages. */
final class TimeOrderedIds implements Supplier<UUID> {

    private final InstantSource clock;

    TimeOrderedIds(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public UUID get() {
        UUID random = UUID.randomUUID();
        long high = (clock.millis() << 16) | 0x7000 | (random.getMostSignificantBits() & 0x0FFF);
        return new UUID(high, random.getLeastSignificantBits());
    }
}
