package dev.parley.engine.model;

/** A position in the order in which messages are received: the highest priority first, then the earliest arrival. */
public record Rank(int priority, long arrival) implements Comparable<Rank> {

    /** Ahead of every message. */
    public static final Rank FIRST = new Rank(10, -1);

    /** Behind every message. */
    public static final Rank LAST = new Rank(0, Long.MAX_VALUE);

    @Override
    public int compareTo(Rank other) {
        return priority != other.priority
                ? Integer.compare(other.priority, priority)
                : Long.compare(arrival, other.arrival);
    }

    public boolean isBefore(Rank other) {
        return compareTo(other) < 0;
    }
}
