package dev.parley.engine.remote.wire;

import dev.parley.MessageKind;
import dev.parley.engine.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * A message, or a fragment of a large one. Its content is its envelope followed by its body.
 *
 * @param type null for EndDialog
 * @param size of the whole content
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Fragment(Position at, @Nullable String type, int envelopeSize, int size, byte[] bytes) {
    /** The most content in one segment. */
    public static final int LARGEST = 64 << 10;

    /** The memory for the large messages in transit in one direction. A single message is allowed whatever its size. */
    public static final long MOST_HELD_BYTES = 64 << 20;

    /** As much of a message from this offset as fits into a segment. */
    public static Fragment of(Message message, int offset) {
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
        return new Fragment(new Position(message.sequence(), offset), type, envelope.length, size, bytes);
    }

    static Fragment read(WireReader in) {
        Fragment fragment = new Fragment(Position.read(in), in.optionalName(), in.size(), in.size(), in.bytes());
        WireReader.require(
                fragment.envelopeSize <= fragment.size
                        && (long) fragment.at.offset() + fragment.bytes.length <= fragment.size,
                "a fragment does not fit its message");
        // Reassembly limits bytes and not messages, so tiny fragments could make it hold too many messages.
        WireReader.require(
                fragment.bytes.length == Math.min(LARGEST, fragment.size - fragment.at.offset()),
                "a fragment is of the wrong length");
        return fragment;
    }

    void write(WireWriter out) {
        at.write(out);
        out.optionalText(type).int32(envelopeSize).int32(size).bytes(bytes);
    }

    public boolean isWhole() {
        return bytes.length == size;
    }

    /** Where the next fragment starts. */
    public Position end() {
        int reached = at.offset() + bytes.length;
        return reached == size ? new Position(at.sequence() + 1, 0) : new Position(at.sequence(), reached);
    }

    /** An upper bound on the fragment's bytes in a payload. */
    public int encodedSize() {
        return bytes.length + 32 + (type == null ? 0 : 3 * type.length());
    }
}
