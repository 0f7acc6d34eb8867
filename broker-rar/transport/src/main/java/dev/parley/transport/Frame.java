package dev.parley.transport;

import dev.parley.engine.link.Link;
import dev.parley.engine.link.PeerFailure;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;

/** One frame of the link protocol. After the greetings, a connection carries nothing else. */
@SuppressWarnings("ArrayRecordComponent") // The payload is handed on, not copied.
record Frame(Type type, byte[] payload) {

    static final int HEADER = 12;

    private static final int LARGEST_REASON = 2048;

    enum Type {
        /** The sender admits the receiver. It holds both greetings, as the sender saw them. */
        ADMIT(1, 2 * Greeting.SIZE),
        /** The sender closes the connection. It holds the reason, or nothing if the connection was idle. */
        CLOSE(2, LARGEST_REASON),
        PULSE(3, 0),
        PACKET(4, Link.LARGEST_PACKET);

        private static final List<Type> ALL = List.of(values());

        final int code;
        final int largest;

        Type(int code, int largest) {
            this.code = code;
            this.largest = largest;
        }

        static Type of(int code) {
            for (Type type : ALL) {
                if (type.code == code) {
                    return type;
                }
            }
            throw new SocketErrors.Violation("A frame has the unknown type " + code + ".");
        }
    }

    static Frame close(PeerFailure failure) {
        return new Frame(Type.CLOSE, failure.encode(LARGEST_REASON));
    }

    int size() {
        return HEADER + payload.length;
    }

    /** Writes the frame. {@code number} is how many frames were sent before it on this connection. */
    void write(ByteBuf out, long number) {
        int typeAndLength = type.code << 24 | payload.length;
        int checksum = checksum(payload);
        out.writeInt(typeAndLength)
                .writeInt(checksum)
                .writeInt(headerChecksum(number, typeAndLength, checksum))
                .writeBytes(payload);
    }

    /** Covers the frame's number, so that a frame which is repeated or left out is noticed. */
    static int headerChecksum(long number, int typeAndLength, int payloadChecksum) {
        return checksum(ByteBuffer.allocate(16)
                .putLong(number)
                .putInt(typeAndLength)
                .putInt(payloadChecksum)
                .array());
    }

    static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    static SocketErrors.Violation damaged(String what) {
        return new SocketErrors.Violation(
                what + " was damaged on its way. If this goes on, check the network and any proxy.");
    }
}
