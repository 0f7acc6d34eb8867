package dev.parley.adapter.wildfly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It sets the server's data directory")
class EarlyRecoveryTest {
    private static final String DATA_DIRECTORY = "jboss.server.data.dir";

    @TempDir
    Path data;

    @Test
    void aCrashIsRememberedThroughACleanStopThatComesBeforeRecovery() {
        Settings settings = Settings.resolve(Map.of(), data.resolve("parley"));
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Runnable> requests = new ArrayList<>();
        System.setProperty(DATA_DIRECTORY, data.toString());
        try (RetryingStart<Broker> broker = Brokers.open(settings, () -> threads, InstantSource.system())) {
            Broker opened = broker.await(RetryingStart.DEFAULT_WAIT);
            EarlyRecovery recovery = new EarlyRecovery();

            recovery.start(opened, requests::add, settings).run();
            // Never stopped, as in a crash.
            Runnable unused = recovery.start(opened, requests::add, settings);
            assertThat(requests).as("after a clean stop").isEmpty();

            recovery.start(opened, requests::add, settings).run();
            assertThat(requests).as("after the crash").hasSize(1);

            recovery.start(opened, requests::add, settings).run();
            assertThat(requests).as("after a stop before any pass").hasSize(2);
        } finally {
            System.clearProperty(DATA_DIRECTORY);
            threads.shutdown();
        }
    }
}
