package dev.parley.adapter.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.admin.metrics.Sample;
import dev.parley.engine.trace.TraceContext;
import dev.parley.engine.trace.Tracing;
import dev.parley.runtime.Parley;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.RetryingStart;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TelemetryTest {
    @Test
    void onlyABrokerThatIsDownOrNotYetOpenMakesTheServerUnready(@TempDir Path store) {
        List<RetryingStart<Broker>> brokers = new ArrayList<>();
        ReadinessCheck check = new ReadinessCheck(() -> brokers);
        assertReadiness(check, HealthCheckResponse.Status.DOWN, "DOWN", "is not running");

        try (Parley parley = Parley.open(store)) {
            RetryingStart<Broker> starting = new RetryingStart<>(parley::internalBroker, Broker::close);
            brokers.add(starting);
            assertReadiness(check, HealthCheckResponse.Status.DOWN, "DOWN", "still connecting");

            starting.start(Runnable::run);
            parley.execute("CREATE QUEUE Orders WITH STATUS = OFF");
            assertReadiness(check, HealthCheckResponse.Status.UP, "DEGRADED", "[dbo].[Orders] is disabled");
        }
        assertReadiness(check, HealthCheckResponse.Status.DOWN, "DOWN", "has been closed");
    }

    @Test
    void metersFollowTheSamplesAndGoWithThem() {
        MeterRegistry registry = new SimpleMeterRegistry();
        UUID broker = UUID.randomUUID();
        MeterBridge bridge = new MeterBridge(registry, broker);

        bridge.accept(List.of(depth("a", 1), depth("dropped", 2)));
        bridge.accept(
                List.of(depth("a", 3), new Sample("parley_messages_moved", Sample.Kind.COUNTER, "Moved", Map.of(), 4)));

        assertThat(registry.getMeters()).hasSize(2);
        assertThat(registry.get("parley.queue.messages")
                        .tags("queue", "a", "broker", broker.toString())
                        .gauge()
                        .value())
                .isEqualTo(3);
        assertThat(registry.get("parley.messages.moved").functionCounter().count())
                .isEqualTo(4);
    }

    @Test
    void aSpanWaitsForATracingThatIsStartingButNotBeyondItsDeadline() throws Exception {
        TraceContext context = new TraceContext("parent", "");
        CompletableFuture<Tracing> starting = new CompletableFuture<>();
        Tracing impatient = new AwaitedTracing(starting, Duration.ZERO);
        assertThat(impatient.current()).isEmpty();
        FutureTask<Optional<TraceContext>> early =
                new FutureTask<>(new AwaitedTracing(starting, Duration.ofMinutes(1))::current);
        Thread sender = new Thread(early);
        sender.start();
        await().until(() -> sender.getState() == Thread.State.TIMED_WAITING);

        starting.complete((Tracing) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Tracing.class},
                (proxy, method, arguments) -> Optional.of(context)));

        assertThat(early.get()).contains(context);
        assertThat(impatient.current()).contains(context);
    }

    private static Sample depth(String queue, int value) {
        return new Sample("parley_queue_messages", Sample.Kind.GAUGE, "Depth", Map.of("queue", queue), value);
    }

    private static void assertReadiness(
            ReadinessCheck check, HealthCheckResponse.Status expected, String status, String reason) {
        HealthCheckResponse response = check.call();
        assertThat(response.getStatus()).isEqualTo(expected);
        assertThat(response.getData().orElseThrow())
                .containsEntry("status", status)
                .extractingByKey("reasons")
                .asString()
                .contains(reason);
    }
}
