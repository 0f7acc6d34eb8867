package dev.parley.transport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/**
 * Cuts bytes into frames. It checks a header before it waits for the payload, so it buffers at most one valid frame.
 */
final class FrameDecoder extends ByteToMessageDecoder {

    /** What the decoder needs of its connection. */
    interface Owner {
        boolean isOpen();

        boolean isClosed();

        void heard();
    }

    private final Owner connection;
    private long number;

    FrameDecoder(Owner connection) {
        this.connection = connection;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (connection.isClosed()) {
            in.skipBytes(in.readableBytes());
            return;
        }
        connection.heard();
        if (in.readableBytes() < Frame.HEADER) {
            return;
        }
        int start = in.readerIndex();
        int typeAndLength = in.getInt(start);
        int checksum = in.getInt(start + 4);
        if (in.getInt(start + 8) != Frame.headerChecksum(number, typeAndLength, checksum)) {
            throw Frame.damaged("A frame");
        }
        int length = typeAndLength & 0xFF_FFFF;
        Frame.Type type = allowed(Frame.Type.of(typeAndLength >>> 24), length);
        if (in.readableBytes() < Frame.HEADER + length) {
            return;
        }
        byte[] payload = new byte[length];
        in.skipBytes(Frame.HEADER).readBytes(payload);
        if (Frame.checksum(payload) != checksum) {
            throw Frame.damaged("A frame");
        }
        number++;
        out.add(new Frame(type, payload));
    }

    private Frame.Type allowed(Frame.Type type, int length) {
        if (length > type.largest) {
            throw new SocketErrors.Violation(
                    "A " + type + " frame has " + length + " bytes, and the limit is " + type.largest + ".");
        }
        if (type != Frame.Type.CLOSE && (type == Frame.Type.ADMIT) == connection.isOpen()) {
            throw new SocketErrors.Violation(
                    "A frame of type " + type + " came " + (connection.isOpen() ? "after" : "before") + " the login.");
        }
        return type;
    }
}
