package dev.parley.engine.poison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.Engine;
import dev.parley.runtime.Parley;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.testing.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A delivery that calls {@code System.exit}, in a program whose shutdown hook closes the broker. */
@Timeout(90)
class ExitDuringDeliveryTest {

    private static final int EXITED = 3;

    @Test
    void countsAsACrash(@TempDir Path directory) throws Exception {
        String store = directory.resolve("store").toString();
        try (Parley broker = Parley.open(Map.of("store", store));
                BrokerSession session = broker.createSession()) {
            broker.execute("CREATE QUEUE Q; CREATE SERVICE S ON QUEUE Q ([DEFAULT])");
            session.dialog().from("S").to("S").begin().send("DEFAULT", "killer");
        }

        // The first attempt is not stored, as a healthy broker pays nothing for this.
        for (int run = 0; run < 2; run++) {
            Process child = new ProcessBuilder(ChildJvm.command(
                            List.of("-XX:TieredStopAtLevel=1"), getClass().getName(), store))
                    .redirectErrorStream(true)
                    .redirectOutput(directory.resolve("run.log").toFile())
                    .start();
            assertThat(child.waitFor()).isEqualTo(EXITED);
        }

        try (Parley broker = Parley.open(Map.of("store", store))) {
            assertThat(broker.views().queue("Q").stream())
                    .extracting(MessageInfo::failures)
                    .containsExactly(1);
        }
    }

    public static void main(String[] store) {
        Parley broker = Parley.open(Map.of("store", store[0]));
        Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
        Engine engine = broker.internalBroker().engine();
        engine.transactions()
                .begin()
                .deliver(ActivationOptions.parse(Map.of("queue", "Q")).source(engine.catalogs()));
        System.exit(EXITED);
    }
}
