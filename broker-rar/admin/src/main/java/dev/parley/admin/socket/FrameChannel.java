package dev.parley.admin.socket;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.ArrayList;
import java.util.List;

/** One connection, which carries frames. One thread may receive while another sends. */
public final class FrameChannel implements Closeable {

    /** A kind and some strings. The layout is the same in every version, so that two versions can detect a mismatch. */
    public record Frame(String kind, List<String> words) {
        public Frame(String kind, String... words) {
            this(kind, List.of(words));
        }

        public String word(int place) throws IOException {
            if (place >= words.size()) {
                throw new IOException("the frame " + kind + " is too short");
            }
            return words.get(place);
        }
    }

    private static final int CHUNK_CHARACTERS = 8192;

    /** The largest frame, in bytes. It has room for the largest script. */
    private static final int LARGEST_FRAME = 17 << 20;

    private static final int MOST_WORDS = 100_000;

    private final ByteChannel channel;

    /** The bytes that the frame being received may still use. */
    private long room;

    FrameChannel(ByteChannel channel) {
        this.channel = channel;
    }

    public void send(Frame frame) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        write(frame.kind(), out);
        out.writeInt(frame.words().size());
        for (String word : frame.words()) {
            write(word, out);
        }
        ByteBuffer buffer = ByteBuffer.wrap(bytes.toByteArray());
        while (buffer.hasRemaining()) {
            channel.write(buffer);
        }
    }

    public Frame receive() throws IOException {
        room = LARGEST_FRAME;
        String kind = readWord();
        List<String> words = new ArrayList<>();
        for (int left = readCount(MOST_WORDS); left > 0; left--) {
            words.add(readWord());
        }
        return new Frame(kind, words);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /** Writes UTF-16 units, since a piece of output may end in the middle of a surrogate pair. */
    private static void write(String word, DataOutputStream out) throws IOException {
        out.writeInt(word.length());
        out.writeChars(word);
    }

    /** Reads in chunks, so that a wrong length cannot allocate much memory. */
    private String readWord() throws IOException {
        StringBuilder word = new StringBuilder();
        for (int left = readCount(room / Character.BYTES); left > 0; left -= CHUNK_CHARACTERS) {
            word.append(read(Character.BYTES * Math.min(left, CHUNK_CHARACTERS)).asCharBuffer());
        }
        return word.toString();
    }

    private int readCount(long most) throws IOException {
        int count = read(Integer.BYTES).getInt();
        if (count < 0 || count > most) {
            throw new ProtocolException(
                    "A frame is over the limit of %d MiB or %d words. Give fewer files or arguments."
                            .formatted(LARGEST_FRAME >> 20, MOST_WORDS));
        }
        return count;
    }

    /** Avoids the streams of {@code Channels}, which on Java 17 block a write for as long as a read waits. */
    private ByteBuffer read(int length) throws IOException {
        room -= length;
        ByteBuffer buffer = ByteBuffer.allocate(length);
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new EOFException("the other side has closed the connection");
            }
        }
        return buffer.flip();
    }
}
