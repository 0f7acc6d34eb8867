package dev.parley.engine.remote;

import dev.parley.MessageKind;
import dev.parley.engine.store.Message;
import org.jspecify.annotations.Nullable;

/**
 * A message, or a fragment of a large one. Its content is its envelope followed by its body.
 *
 * @param type null for EndDialog
 * @param size of the whole content
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
record Piece(Position at, @Nullable String type, int envelopeSize, int size, byte[] bytes) {
    /** The most content in one parcel. */
    static final int LARGEST = 64 << 10;

    /** As much of a message from this offset as fits into a parcel. */
    static Piece of(Message message, int offset) {
        byte[] envelope = message.content().envelope();
        int size = Math.toIntExact(message.content().size());
        byte[] bytes = new byte[Math.min(LARGEST, size - offset)];
        int ofEnvelope = Math.min(bytes.length, Math.max(0, envelope.length - offset));
        System.arraycopy(envelope, Math.min(offset, envelope.length), bytes, 0, ofEnvelope);
        System.arraycopy(
                message.content().body(),
                Math.max(0, offset - envelope.length),
                bytes,
                ofEnvelope,
                bytes.length - ofEnvelope);
        String type = message.kind() == MessageKind.END_DIALOG
                ? null
                : message.label().type();
        return new Piece(new Position(message.sequence(), offset), type, envelope.length, size, bytes);
    }

    static Piece read(WireReader in) {
        Piece piece = new Piece(Position.read(in), in.optionalName(), in.size(), in.size(), in.bytes());
        WireReader.require(
                piece.envelopeSize <= piece.size && (long) piece.at.offset() + piece.bytes.length <= piece.size,
                "a piece does not fit its message");
        // Reassembly bounds bytes, so each message that it holds must have many.
        WireReader.require(
                piece.bytes.length == Math.min(LARGEST, piece.size - piece.at.offset()),
                "a fragment is of the wrong length");
        return piece;
    }

    void write(WireWriter out) {
        at.write(out);
        out.optionalText(type).int32(envelopeSize).int32(size).bytes(bytes);
    }

    boolean isWhole() {
        return bytes.length == size;
    }

    /** Where the next piece starts. */
    Position end() {
        int reached = at.offset() + bytes.length;
        return reached == size ? new Position(at.sequence() + 1, 0) : new Position(at.sequence(), reached);
    }

    /** The most that it takes in a letter. */
    int weight() {
        return bytes.length + 32 + (type == null ? 0 : 3 * type.length());
    }
}
