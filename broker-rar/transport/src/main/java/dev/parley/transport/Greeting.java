package dev.parley.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.parley.engine.link.PeerFailure;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What each end says first, in clear text: the versions that it speaks, and whether it encrypts. */
record Greeting(int oldest, int newest, boolean encrypts) {

    static final int SIZE = 13;

    private static final int VERSION = 1;
    private static final byte[] NAME = "PARLEY".getBytes(US_ASCII);

    static Greeting ours(boolean encrypts) {
        return new Greeting(VERSION, VERSION, encrypts);
    }

    /** Returns null until the whole greeting has arrived. */
    static @Nullable Greeting read(ByteBuf in) {
        int known = Math.min(NAME.length, in.readableBytes());
        if (!ByteBufUtil.equals(in, in.readerIndex(), Unpooled.wrappedBuffer(NAME), 0, known)) {
            throw new SocketErrors.Violation(
                    "The other end does not speak Parley's protocol. Check the host and port that are dialled.");
        }
        if (in.readableBytes() < SIZE) {
            return null;
        }
        byte[] bytes = new byte[SIZE];
        in.readBytes(bytes);
        Greeting greeting = new Greeting(bytes[6] & 0xFF, bytes[7] & 0xFF, bytes[8] != 0);
        if (!Arrays.equals(bytes, greeting.bytes())) {
            throw Frame.damaged("The greeting");
        }
        return greeting;
    }

    byte[] bytes() {
        ByteBuffer bytes = ByteBuffer.allocate(SIZE)
                .put(NAME)
                .put((byte) oldest)
                .put((byte) newest)
                .put((byte) (encrypts ? 1 : 0));
        return bytes.putInt(Frame.checksum(Arrays.copyOf(bytes.array(), bytes.position())))
                .array();
    }

    /** Why a broker with this greeting cannot talk to the other. */
    Optional<PeerFailure> conflictWith(Greeting other) {
        if (other.oldest > newest || other.newest < oldest) {
            return Optional.of(PeerFailure.other(
                    "This broker speaks versions %d to %d of the protocol, and the other %d to %d. Upgrade the older broker."
                            .formatted(oldest, newest, other.oldest, other.newest)));
        }
        if (encrypts != other.encrypts) {
            return Optional.of(new PeerFailure(
                    PeerFailure.Cause.CERTIFICATE,
                    (encrypts
                                    ? "This broker's endpoint encrypts, and the other's has ENCRYPTION = DISABLED."
                                    : "This broker's endpoint has ENCRYPTION = DISABLED, and the other's encrypts.")
                            + " Give both a certificate, or disable encryption on both."));
        }
        return Optional.empty();
    }
}
