package dev.parley.engine.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.engine.node.Limits;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.TestStore;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** With {@code maxBodySize} as high as it goes, a store takes only what it can give back. */
class LargestBodyTest extends BrokerTest {

    private static final int HIGHEST_SETTING = 1 << 30;
    private static final int LARGEST = TestStore.KIND == TestStore.Kind.SQLITE ? HIGHEST_SETTING : 500 << 20;

    @BeforeEach
    void raiseTheLimit() {
        restart(new Limits(Limits.DEFAULT.lockTimeout(), HIGHEST_SETTING));
    }

    @Test
    void theLimitInForceIsTheStores() {
        assertThat(broker.engine().limits().maxBodySize()).isEqualTo(LARGEST);
    }

    /** Needs a heap of 5 GiB. */
    @Test
    @Tag("stress")
    @Timeout(600)
    void theLargestBodyComesBackAndOneMoreByteIsRefused() {
        Dialog client = client();
        assertRefused(8459, () -> client.send(ofSize(LARGEST + 1))).hasMessageContaining(String.valueOf(LARGEST));

        client.send(ofSize(LARGEST));

        byte[] body = next("ServerQueue").body();
        assertThat(body.length).isEqualTo(LARGEST);
        assertThat(body[LARGEST - 1]).isEqualTo((byte) 7);
    }

    private static OutgoingMessage ofSize(int bytes) {
        byte[] body = new byte[bytes];
        Arrays.fill(body, (byte) 7);
        return OutgoingMessage.of("Request", body);
    }
}
