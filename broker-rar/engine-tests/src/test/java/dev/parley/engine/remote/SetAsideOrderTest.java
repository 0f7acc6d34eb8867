package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.admin.SkippedMessage;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SetAsideOrderTest extends RemoteTest {

    @Test
    @Tag("every-store")
    void whatNeverLeftIsSetAsideBehindWhatWasNeverAcknowledged() {
        far.close();
        List<String> texts = IntStream.range(0, 300).mapToObj(String::valueOf).toList();
        Dialog client = send(talk().lifetime(Duration.ofHours(1)).begin(), "0", "1");

        near.session.begin();
        send(client, texts.subList(2, texts.size()).toArray(String[]::new));
        // The dialog fails as this commits, so these messages never reach the transport.
        near.run("ALTER DATABASE CURRENT SET ERROR_BROKER_CONVERSATIONS");
        near.session.commit();

        client.end();
        advance(Duration.ofHours(1));

        await().until(() -> near.setAside().size() == texts.size());
        assertThat(near.setAside()).extracting(SkippedMessage::text).isEqualTo(texts);
        await().until(() -> near.inTransmission().isEmpty() && near.endpoints().isEmpty());
    }
}
