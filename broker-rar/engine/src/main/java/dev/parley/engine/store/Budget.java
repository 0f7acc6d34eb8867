package dev.parley.engine.store;

import dev.parley.engine.model.Content;

/**
 * How much one read may return. A message is taken while the count lasts and its {@linkplain Content#size() size} fits
 * what is left of the bytes; the first is taken whatever its size.
 *
 * @param loadedBytes a transaction's read leaves a body {@linkplain Content#unloaded in the store} if the sizes up to
 *     and including its message's exceed this
 */
public record Budget(int count, long bytes, long loadedBytes) {

    private static final int MOST_MESSAGES = 65_536;
    private static final long MOST_BYTES = 16L << 20;

    /** What a receive or the transport may load without asking the budget for bodies. */
    public static final long SMALL_BYTES = 256 << 10;

    /** Loads every body that it takes. */
    public Budget(int count, long bytes) {
        this(count, bytes, Long.MAX_VALUE);
    }

    /** As {@link #of}, but loads only the first bodies, and only while they are small. */
    public static Budget ofSmallBodies(int count) {
        return new Budget(Math.min(count, MOST_MESSAGES), MOST_BYTES, SMALL_BYTES);
    }

    /** Up to {@code count} messages, within what one statement may bring onto the heap. */
    public static Budget of(int count) {
        return new Budget(Math.min(count, MOST_MESSAGES), MOST_BYTES);
    }

    /** Whether one more message of this size fits, after {@code taken} messages of {@code takenBytes}. */
    public boolean admits(int taken, long takenBytes, long size) {
        return taken < count && (taken == 0 || takenBytes + size <= bytes);
    }

    /** Whether the body of a message of this size is loaded, after messages of {@code takenBytes}. */
    public boolean loads(long takenBytes, long size) {
        return takenBytes + size <= loadedBytes;
    }

    /** What is left after {@code taken} messages of {@code takenBytes}. */
    public Budget after(int taken, long takenBytes) {
        return new Budget(count - taken, bytes - takenBytes, loadedBytes - takenBytes);
    }
}
