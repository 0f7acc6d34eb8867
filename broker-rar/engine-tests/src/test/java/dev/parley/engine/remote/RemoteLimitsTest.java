package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.engine.model.Content;
import dev.parley.testing.CappedHeap;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@CappedHeap
class RemoteLimitsTest extends RemoteTest {

    private static final int BODY = 1_000_003;

    /** The size of the headers of a message that has none. */
    private static final int FLAGS = 1;

    @Test
    void aMessageArrivesAtBothLimitsAndAScriptCannotSendALargerOne() {
        far.maxBodySize = BODY;
        far.restart();
        String header = "x".repeat(Content.MAX_ENVELOPE_SIZE - 12);
        client().send(OutgoingMessage.of("Text", new byte[BODY]).withHeader("h", header));
        ReceivedMessage arrived = far.next();
        assertThat(arrived.body().length).isEqualTo(BODY);
        assertThat(arrived.headers()).containsEntry("h", header);

        String reply = "SEND ON CONVERSATION '" + arrived.dialog().handle() + "' MESSAGE TYPE Text (SPACE(%d))";
        assertThatThrownBy(() -> far.query(reply.formatted(BODY + 1))).hasMessageContaining("the limit is " + BODY);
        far.query(reply.formatted(BODY));
        assertThat(near.next().body().length).isEqualTo(BODY);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 67108865, 'A body has 67108865 bytes, and the receiving broker takes bodies of 67108864'",
        "0, 2147483647, A body has 2147483647 bytes",
        "65537, 100000, 'take 65537 bytes, and the limit is 65536'",
        "2000000000, 2000000000, take 2000000000 bytes"
    })
    void whatAFirstFragmentAnnouncesIsRefusedBeforeRoomIsMadeForIt(int headers, int whole, String refusal) {
        far.tap = packet -> {
            ByteBuffer bytes = ByteBuffer.wrap(packet);
            for (int at = 0; at + Long.BYTES <= packet.length; at++) {
                if (bytes.getInt(at) == FLAGS && bytes.getInt(at + Integer.BYTES) == FLAGS + BODY) {
                    bytes.putInt(at, headers).putInt(at + Integer.BYTES, whole);
                }
            }
            return List.of(packet);
        };

        client().send(OutgoingMessage.of("Text", new byte[BODY]));

        assertThat(near.next().error().orElseThrow().description()).contains(refusal);
        assertThat(far.waiting()).isEmpty();
    }
}
