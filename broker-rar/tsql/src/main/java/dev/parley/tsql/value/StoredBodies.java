package dev.parley.tsql.value;

import dev.parley.BrokerException;
import dev.parley.engine.xml.BodyEncoding;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.SqlType.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The message bodies of one reading of a queue or a view. Only those loaded last stay in memory, and any other is read
 * again when it is needed. So a sort, a grouping or a join can hold any number of rows.
 */
public final class StoredBodies {
    private static final long MOST_BYTES = 16L << 20;
    private static final int OVERHEAD_BYTES = 128;

    private final Deque<Body> loaded = new ArrayDeque<>();
    private long bytes;

    /** The data of a {@link Value} that is a stored message's body. */
    final class Body {
        private final int size;
        private final Supplier<Optional<byte[]>> reader;
        private byte @Nullable [] content;

        private Body(int size, Supplier<Optional<byte[]>> reader) {
            this.size = size;
            this.reader = reader;
        }

        int size() {
            return size;
        }

        /** Empty if the message has gone. */
        Optional<byte[]> load() {
            return Optional.ofNullable(content).or(() -> reader.get().map(this::keep));
        }

        byte[] bytes() {
            return load().orElseThrow(StoredBodies::gone);
        }

        private byte[] keep(byte[] read) {
            bytes += size + OVERHEAD_BYTES;
            while (bytes > MOST_BYTES && !loaded.isEmpty()) {
                Body oldest = loaded.removeFirst();
                oldest.content = null;
                bytes -= oldest.size + OVERHEAD_BYTES;
            }
            loaded.add(this);
            content = read;
            return read;
        }
    }

    /**
     * The value of {@code message_body}.
     *
     * @param read the body, if it was read with its row; otherwise it is empty
     */
    public Value valueOf(int size, byte[] read, Supplier<Optional<byte[]>> reader, BodyEncoding encoding) {
        if (size == 0) {
            return BodyValues.valueOf(read, encoding);
        }
        Body body = new Body(size, reader);
        if (read.length > 0) {
            body.keep(read);
        }
        return new Value(Kind.VARBINARY.type(), body, encoding, false);
    }

    /** The error of a query that cannot do without messages which have gone since it listed them. */
    public static BrokerException gone() {
        return new BrokerException(
                SqlErrorNumber.ROWS_MOVED,
                "Messages that this query had found were received or removed before it read their bodies. Run it again,"
                        + " or leave message_body out.");
    }
}
