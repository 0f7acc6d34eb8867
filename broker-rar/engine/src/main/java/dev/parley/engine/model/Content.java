package dev.parley.engine.model;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A body, and an envelope that only the engine can read. Nobody changes the arrays once they are here. */
public final class Content {

    /** The most that the headers of one message may take, in bytes. */
    public static final int MAX_ENVELOPE_SIZE = 64 << 10;

    public static final Content EMPTY = new Content(new byte[0], new byte[0]);

    private final byte @Nullable [] body;
    private final int bodySize;
    private final byte[] envelope;

    public Content(byte[] body, byte[] envelope) {
        this(body, body.length, envelope);
    }

    private Content(byte @Nullable [] body, int bodySize, byte[] envelope) {
        this.body = body;
        this.bodySize = bodySize;
        this.envelope = envelope;
    }

    /** A content whose body a read has left in the store. */
    public static Content unloaded(int bodySize, byte[] envelope) {
        return new Content(null, bodySize, envelope);
    }

    public Content withEnvelope(byte[] other) {
        return new Content(body, bodySize, other);
    }

    public boolean isLoaded() {
        return body != null;
    }

    public byte[] body() {
        return requireNonNull(body, "Bug: a body was used before it was loaded");
    }

    public byte[] envelope() {
        return envelope;
    }

    public long size() {
        return (long) bodySize + envelope.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Content that
                && bodySize == that.bodySize
                && Arrays.equals(body, that.body)
                && Arrays.equals(envelope, that.envelope);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(body) + Arrays.hashCode(envelope);
    }

    @Override
    public String toString() {
        return bodySize + " bytes";
    }
}
