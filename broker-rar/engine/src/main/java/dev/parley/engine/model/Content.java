package dev.parley.engine.model;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A body, and an envelope that only the engine can read. Nobody changes the arrays once they are here. */
public final class Content {

    public static final Content EMPTY = new Content(new byte[0], new byte[0]);

    private final byte[] body;
    private final byte[] envelope;

    public Content(byte[] body, byte[] envelope) {
        this.body = body;
        this.envelope = envelope;
    }

    public byte[] body() {
        return body;
    }

    public byte[] envelope() {
        return envelope;
    }

    public long size() {
        return (long) body.length + envelope.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Content that
                && Arrays.equals(body, that.body)
                && Arrays.equals(envelope, that.envelope);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(body) + Arrays.hashCode(envelope);
    }

    @Override
    public String toString() {
        return body.length + " bytes";
    }
}
