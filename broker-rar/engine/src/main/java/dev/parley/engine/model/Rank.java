package dev.parley.engine.model;

/** A position in the order in which messages are received: the highest priority first, then the earliest arrival. */
public record Rank(int priority, long arrival) implements Comparable<Rank> {

    /** Ahead of every message. */
    public static final Rank FIRST = new Rank(10, -1);

    /** Behind every message. */
    public static final Rank LAST = new Rank(0, Long.MAX_VALUE);

    private static final int PRIORITY_SHIFT = 56;
    private static final long ARRIVAL_MASK = (1L << PRIORITY_SHIFT) - 1;
    private static final int TOP_PRIORITY = 10;

    public static Rank ofKey(long key) {
        return new Rank(TOP_PRIORITY - (int) (key >> PRIORITY_SHIFT), key & ARRIVAL_MASK);
    }

    /** The rank as one number, which is smaller for a better rank. PostgreSQL's store keeps it. Not for {@link #FIRST}. */
    public long key() {
        return ((long) (TOP_PRIORITY - priority) << PRIORITY_SHIFT) | Math.min(arrival, ARRIVAL_MASK);
    }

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
