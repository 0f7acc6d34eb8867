package dev.parley.admin.socket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.FuzzTarget;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.List;

class FrameChannelFuzzTest extends FuzzTarget {

    private record Streams(ReadableByteChannel in, WritableByteChannel out) implements ByteChannel {

        @Override
        public int read(ByteBuffer bytes) throws IOException {
            return in.read(bytes);
        }

        @Override
        public int write(ByteBuffer bytes) throws IOException {
            return out.write(bytes);
        }

        @Override
        public boolean isOpen() {
            return in.isOpen();
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }

    @Override
    protected List<byte[]> seeds() throws IOException {
        return List.of(
                sent(new FrameChannel.Frame("flush")), sent(new FrameChannel.Frame("command", "/", "", "é\uD83D")));
    }

    @Override
    protected boolean accepts(byte[] input) throws IOException {
        FrameChannel.Frame frame;
        try {
            frame = wire(input, new ByteArrayOutputStream()).receive();
        } catch (EOFException | ProtocolException refusal) {
            return false;
        }
        assertThat(input).startsWith(sent(frame));
        return true;
    }

    private static byte[] sent(FrameChannel.Frame frame) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        wire(new byte[0], out).send(frame);
        return out.toByteArray();
    }

    private static FrameChannel wire(byte[] in, ByteArrayOutputStream out) {
        return new FrameChannel(
                new Streams(Channels.newChannel(new ByteArrayInputStream(in)), Channels.newChannel(out)));
    }
}
