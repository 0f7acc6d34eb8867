package dev.parley.engine.repair;

import dev.parley.BrokerException;
import dev.parley.engine.failure.Failure;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Where a bulk repair's count has ended. A run takes nothing beyond it, so a message that fails again is not replayed twice. */
final class Cutoff {

    private final long now;
    private final long subject;
    private boolean counting;
    private long allowed = Long.MAX_VALUE;
    private long lastArrival;
    private long lastSkipped;

    /** For a count that begins now, and that moves the cutoff past all that it sees. */
    Cutoff(long now, String act) {
        subject = Integer.toUnsignedLong(act.toLowerCase(Locale.ROOT).hashCode());
        this.now = now;
        counting = true;
    }

    /** The reverse of {@link #confirmation}. */
    static Cutoff parse(String confirmation, String act) {
        try {
            long[] parts = Stream.of(confirmation.split("-", -1))
                    .mapToLong(part -> Long.parseUnsignedLong(part, Character.MAX_RADIX))
                    .toArray();
            Cutoff cutoff = new Cutoff(parts[0], act);
            if (parts.length != 5 || parts[1] < 0 || parts[4] != cutoff.subject) {
                throw new NumberFormatException(confirmation);
            }
            cutoff.counting = false;
            cutoff.allowed = parts[1];
            cutoff.lastArrival = parts[2];
            cutoff.lastSkipped = parts[3];
            return cutoff;
        } catch (NumberFormatException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "'" + confirmation + "' is no confirmation of this repair. Give the one that its dry run returned.",
                    e);
        }
    }

    /** The time from which ages are measured. */
    long now() {
        return now;
    }

    /** How many messages the operator was told of. */
    long allowed() {
        return allowed;
    }

    void finishCounting() {
        counting = false;
    }

    boolean admitsArrival(long arrival) {
        lastArrival = counting ? Math.max(lastArrival, arrival) : lastArrival;
        return arrival <= lastArrival;
    }

    boolean admits(Failure failure) {
        return switch (failure.place()) {
            case DEAD_LETTER -> admitsArrival(failure.kept().message().arrival());
            case SKIPPED -> admitsSkipped(failure.id().getMostSignificantBits());
            // A repair of parked groups meets no messages, so the time of parking can stand for the arrival.
            case PARKED -> admitsArrival(failure.kept().at());
        };
    }

    private boolean admitsSkipped(long id) {
        lastSkipped = counting ? id : lastSkipped;
        return Long.compareUnsigned(id, lastSkipped) <= 0;
    }

    String confirmation(long counted) {
        return LongStream.of(now, counted, lastArrival, lastSkipped, subject)
                .mapToObj(part -> Long.toUnsignedString(part, Character.MAX_RADIX))
                .collect(Collectors.joining("-"));
    }
}
