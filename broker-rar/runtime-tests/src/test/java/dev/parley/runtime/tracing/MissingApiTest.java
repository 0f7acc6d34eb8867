package dev.parley.runtime.tracing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.runtime.Parley;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The class path of these tests has no OpenTelemetry, so all of them also show that Parley runs without it. */
class MissingApiTest {
    @Test
    void tracingWithoutTheApiIsRefusedWithTheRemedy(@TempDir Path store) {
        assertThatThrownBy(() -> Parley.open(Map.of("store", store.toString(), "tracing", "true")))
                .isInstanceOf(BrokerException.class)
                .hasMessageContainingAll("'tracing' is true", "io.opentelemetry:opentelemetry-api");
    }
}
