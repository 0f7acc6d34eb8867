package dev.parley.engine.remote.wire;

/** A place in the messages of one direction of a dialog: so many bytes into the one with this sequence number. */
public record Position(long sequence, int offset) {
    public static final Position START = new Position(0, 0);

    static Position read(WireReader in) {
        return new Position(in.count(), in.size());
    }

    void write(WireWriter out) {
        out.int64(sequence).int32(offset);
    }

    public boolean isBefore(Position other) {
        return sequence != other.sequence ? sequence < other.sequence : offset < other.offset;
    }
}
