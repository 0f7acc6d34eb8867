package dev.parley.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.link.PeerFailure;
import dev.parley.testing.FuzzTarget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A greeting and the frames after it. Each input is also tried with its checksums put right, to get past them. */
class FrameFuzzTest extends FuzzTarget implements FrameDecoder.Owner {

    private boolean loggedIn;

    @Override
    protected List<byte[]> seeds() {
        ByteBuf bytes = Unpooled.buffer().writeBytes(Greeting.ours(false).bytes());
        new Frame(Frame.Type.ADMIT, new byte[2 * Greeting.SIZE]).write(bytes, 0);
        new Frame(Frame.Type.PACKET, new byte[] {1, 2, 3}).write(bytes, 1);
        new Frame(Frame.Type.PULSE, new byte[0]).write(bytes, 2);
        Frame.close(PeerFailure.other("Good\nbye")).write(bytes, 3);
        return List.of(ByteBufUtil.getBytes(bytes));
    }

    @Override
    protected boolean accepts(byte[] input) {
        decodes(withChecksums(input));
        return decodes(input);
    }

    @Override
    public boolean isOpen() {
        return loggedIn;
    }

    @Override
    public boolean isClosed() {
        return false;
    }

    @Override
    public void heard() {}

    private boolean decodes(byte[] input) {
        ByteBuf in = Unpooled.wrappedBuffer(input);
        ByteBuf again = Unpooled.buffer();
        try {
            Greeting greeting = Greeting.read(in);
            if (greeting == null) {
                return false;
            }
            copyFrames(in, again.writeBytes(greeting.bytes()));
        } catch (SocketErrors.Violation refusal) {
            return false;
        }
        assertThat(input).startsWith(ByteBufUtil.getBytes(again));
        return again.readableBytes() == input.length;
    }

    private void copyFrames(ByteBuf in, ByteBuf out) {
        loggedIn = false;
        FrameDecoder decoder = new FrameDecoder(this);
        List<Object> frames = new ArrayList<>();
        for (int number = 0; number == frames.size(); number++) {
            decoder.decode(null, in, frames);
            if (frames.size() > number && frames.get(number) instanceof Frame frame) {
                loggedIn |= frame.type() == Frame.Type.ADMIT;
                assertThat(PeerFailure.decode(frame.payload()).reason()).doesNotContain("\n");
                frame.write(out, number);
            }
        }
    }

    private static byte[] withChecksums(byte[] input) {
        ByteBuffer bytes = ByteBuffer.wrap(input.clone());
        if (input.length >= Greeting.SIZE) {
            int checked = Greeting.SIZE - Integer.BYTES;
            bytes.putInt(checked, Frame.checksum(Arrays.copyOf(input, checked)));
        }
        int at = Greeting.SIZE;
        for (long number = 0; at + Frame.HEADER <= input.length; number++) {
            int typeAndLength = bytes.getInt(at);
            int end = Math.min(input.length, at + Frame.HEADER + (typeAndLength & 0xFF_FFFF));
            int checksum = Frame.checksum(Arrays.copyOfRange(input, at + Frame.HEADER, end));
            bytes.putInt(at + 4, checksum).putInt(at + 8, Frame.headerChecksum(number, typeAndLength, checksum));
            at = end;
        }
        return bytes.array();
    }
}
