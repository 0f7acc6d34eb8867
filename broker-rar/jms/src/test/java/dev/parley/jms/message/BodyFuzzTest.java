package dev.parley.jms.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.FuzzTarget;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The stored bodies of maps, streams and objects. */
class BodyFuzzTest extends FuzzTarget {

    @Override
    protected List<byte[]> seeds() throws IOException {
        ByteArrayOutputStream object = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(object)) {
            out.writeObject(new ArrayList<>(
                    List.of(new HashMap<>(Map.of("a", 1)), new long[] {2}, Instant.EPOCH, BigDecimal.TEN)));
        }
        return List.of(
                ValueCodec.encode(Arrays.asList("c", 'c', "half", "\uD83D", "none", null, "bytes", new byte[] {1})),
                ValueCodec.encode(List.of(true, (byte) 1, (short) 2, 3, 4L, 0.5f, 0.25, "é")),
                object.toByteArray());
    }

    @Override
    protected boolean accepts(byte[] body) throws IOException {
        return isObject(body) || isItems(body);
    }

    /** An array may claim 64 slots for each byte of the body, at each level. */
    @Override
    protected long allowance(int length) {
        return super.allowance(length) + 20_000L * length;
    }

    private static boolean isItems(byte[] body) throws IOException {
        List<Object> items;
        try {
            items = ValueCodec.decode(body);
        } catch (IOException refusal) {
            return false;
        }
        assertThat(Arrays.deepEquals(ValueCodec.decode(ValueCodec.encode(items)).toArray(), items.toArray()))
                .isTrue();
        return true;
    }

    private static boolean isObject(byte[] body) {
        try {
            new AllowedClasses(List.of(), null).read(body);
            return true;
        } catch (MessageFormatException refusal) {
            return false;
        }
    }
}
