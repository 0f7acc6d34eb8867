package dev.parley.engine.view;

import java.util.Optional;
import java.util.function.Supplier;

/** The body of a message that a view has listed. */
public final class ListedBody {
    private final int size;
    private final byte[] read;
    private final Supplier<Optional<byte[]>> reader;

    ListedBody(long size, byte[] read, Supplier<Optional<byte[]>> reader) {
        this.size = Math.toIntExact(size);
        this.read = read;
        this.reader = reader;
    }

    public int size() {
        return size;
    }

    /** The bytes, which must not be changed. Empty if the view was read without bodies. */
    public byte[] read() {
        return read;
    }

    /** Reads the body from the store, and holds none itself. It gives nothing once the message has left its place. */
    public Supplier<Optional<byte[]>> reader() {
        return reader;
    }
}
