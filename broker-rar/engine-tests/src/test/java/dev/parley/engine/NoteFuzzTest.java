package dev.parley.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.poison.Parking;
import dev.parley.engine.remote.endpoint.RemoteStateSamples;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.testing.FuzzTarget;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Stored headers and notes. The first byte says which. */
class NoteFuzzTest extends FuzzTarget {

    private static final UUID ID = new UUID(1, 2);
    private static final byte[] NONE = {};
    private static final List<UnaryOperator<Content>> REWRITERS = List.of(
            stored -> new Content(NONE, Envelope.of(stored).encode()),
            stored -> Parking.decode(ID, stored).encode(),
            stored -> SetAsideMessage.decode(ID, stored).encode(),
            RemoteStateSamples::rewritten);

    @Override
    protected List<byte[]> seeds() {
        return List.of(
                seed(
                        0,
                        Fields.encode(
                                NONE, "z", true, "b", (byte) 1, "s", (short) 2, "i", 3, "j", 4L, "f", 0.5f, "d", 0.25,
                                "t", "é"),
                        1),
                seed(1, Fields.encode(NONE, "Server", ID, 3L, "Order", 99L, "It failed")),
                seed(
                        2,
                        Fields.encode(
                                NONE,
                                ID,
                                ID,
                                true,
                                "a",
                                "b",
                                "Talk",
                                3L,
                                "APPLICATION",
                                "Order",
                                "NONE",
                                NONE,
                                9L,
                                5,
                                10L,
                                "why",
                                11L)),
                seed(3, RemoteStateSamples.sample()));
    }

    @Override
    protected boolean accepts(byte[] input) {
        if (input.length == 0) {
            return false;
        }
        UnaryOperator<Content> rewriter = REWRITERS.get(Math.floorMod(input[0], REWRITERS.size()));
        Content rewritten;
        try {
            rewritten = rewriter.apply(new Content(NONE, Arrays.copyOfRange(input, 1, input.length)));
        } catch (BrokerException refusal) {
            assertThat(refusal).hasMessageContaining("damaged");
            return false;
        }
        assertThat(rewriter.apply(rewritten)).isEqualTo(rewritten);
        return true;
    }

    private static byte[] seed(int kind, Content fields, int... flags) {
        ByteBuffer bytes =
                ByteBuffer.allocate(1 + flags.length + fields.envelope().length).put((byte) kind);
        Arrays.stream(flags).forEach(flag -> bytes.put((byte) flag));
        return bytes.put(fields.envelope()).array();
    }
}
