package dev.parley.broker.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.runtime.Parley;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.ManualExamples;
import io.opentelemetry.api.GlobalOpenTelemetry;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TracingSettingTest {
    @TempDir
    Path directory;

    private final Spans spans = new Spans();

    @AfterEach
    void forgetTheGlobalInstance() {
        GlobalOpenTelemetry.resetForTest();
    }

    @Test
    void theManualsExampleRecordsASend() throws Exception {
        String example = ManualExamples.blocks("operations/tracing.md", "java").get(0);

        ManualExamples.runWith(
                "import dev.parley.*; import dev.parley.runtime.*; import io.opentelemetry.api.*; import java.nio.file.*; import java.util.*;",
                directory,
                "public static void run(OpenTelemetry sdk, Path directory) {" + example + "}",
                spans.sdk,
                directory.resolve("store"));

        spans.awaitPaths("send Jobs");
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 0", "'', 0"})
    void itIsOffByDefaultAndTheSdkMayBeRegisteredAfterTheBrokerOpens(String setting, int expected) {
        try (Parley parley = Parley.open(Map.of("store", directory.toString(), "tracing", setting))) {
            parley.applyDefinitions(BrokerTest.SERVICES);
            GlobalOpenTelemetry.set(spans.sdk);

            BrokerTest.send(BrokerTest.talk(parley.createSession()).begin(), "a");

            assertThat(spans.all()).hasSize(expected);
        }
    }
}
