package dev.parley.engine.model;

/**
 * Messages in a queue, each of which has been delivered {@code count} times.
 *
 * @param mark the one that the last delivery has set, or 0 if that is not known
 */
public record Delivered(Span messages, int count, long mark) {

    public Delivered(Span messages, int count) {
        this(messages, count, 0);
    }

    /** Whether a mark that was read may be from this delivery. Another node may have had the message since. */
    public boolean answersFor(long read) {
        return mark == 0 || mark == read;
    }
}
