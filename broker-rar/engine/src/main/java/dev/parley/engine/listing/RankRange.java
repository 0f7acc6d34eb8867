package dev.parley.engine.listing;

import dev.parley.engine.model.Rank;

/** The ranks whose {@linkplain Rank#key keys} are from {@code first} to {@code last} inclusive. */
public record RankRange(long first, long last) {

    public static final RankRange ALL = new RankRange(0, new Rank(1, Long.MAX_VALUE).key());

    public static RankRange of(Rank rank) {
        return new RankRange(rank.key(), rank.key());
    }

    /** The ranks of one priority, up to an arrival number. */
    public static RankRange of(int priority, long lastArrival) {
        return new RankRange(new Rank(priority, 0).key(), new Rank(priority, lastArrival).key());
    }

    public static RankRange after(Rank rank) {
        return rank.equals(Rank.FIRST) ? ALL : new RankRange(rank.key() + 1, ALL.last);
    }

    /** The ranks that are in both ranges. */
    public RankRange within(RankRange other) {
        return new RankRange(Math.max(first, other.first), Math.min(last, other.last));
    }

    public boolean isEmpty() {
        return first > last;
    }
}
