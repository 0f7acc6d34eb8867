package dev.parley.engine.model;

import java.util.UUID;

/** The messages of one endpoint in one box, from sequence number {@code first} to {@code last} inclusive. */
public record Span(MessageBox box, UUID handle, long first, long last) {

    public static Span all(MessageBox box, UUID handle) {
        return new Span(box, handle, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    public boolean isFollowedBy(Span next) {
        return box == next.box && handle.equals(next.handle) && last + 1 == next.first;
    }

    /** From this span's first message to the last of a later one. */
    public Span through(Span later) {
        return new Span(box, handle, first, later.last);
    }
}
