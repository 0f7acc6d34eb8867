package dev.parley.engine.store;

import dev.parley.engine.model.Content;

/**
 * How much one read may return. A message is taken while the count lasts and its {@linkplain Content#size() size} fits
 * what is left of the bytes; the first is taken whatever its size.
 */
public record Budget(int count, long bytes) {

    private static final int MOST_MESSAGES = 65_536;
    private static final long MOST_BYTES = 16L << 20;

    /** Up to {@code count} messages, within what one statement may bring onto the heap. */
    public static Budget of(int count) {
        return new Budget(Math.min(count, MOST_MESSAGES), MOST_BYTES);
    }

    /** Whether one more message of this size fits, after {@code taken} messages of {@code takenBytes}. */
    public boolean admits(int taken, long takenBytes, long size) {
        return taken < count && (taken == 0 || takenBytes + size <= bytes);
    }
}
