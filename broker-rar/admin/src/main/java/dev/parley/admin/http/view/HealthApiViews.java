package dev.parley.admin.http.view;

import dev.parley.admin.diagnosis.Diagnosis;
import dev.parley.admin.diagnosis.Finding;
import dev.parley.admin.http.exchange.Response;
import dev.parley.admin.metrics.Health;
import dev.parley.admin.metrics.Metrics;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.engine.inspect.MetricsSnapshot.QueueFigures;
import dev.parley.engine.sql.WaitingRequests;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The views of how well the broker is doing. */
final class HealthApiViews {

    private static final ApiTable<Finding> FINDINGS = ApiTable.of("severity", Finding::severity)
            .and("kind", Finding::kind)
            .and("object", Finding::object)
            .and("cause", Finding::cause)
            .and("remedy", Finding::remedy)
            .and("remedyForm", Finding::remedyForm)
            .confidential("detail", Finding::detail);

    private static final ApiTable<QueueTrend.Step> HISTORY = ApiTable.<QueueTrend.Step>of(
                    "queue", step -> step.now().figures().name())
            .and("at", step -> step.now().at())
            .and("enabled", step -> step.now().figures().enabled())
            .and("depth", step -> step.now().figures().depth())
            .and("oldestAgeMillis", step -> step.now().figures().oldestAge())
            .and("delayed", step -> step.now().figures().delayed())
            .and("bytes", step -> step.now().figures().use().held().bytes())
            .and("quotaUsed", step -> step.now().figures().use().share())
            .and("arrivalsPerSecond", step -> step.rate(QueueFigures::arrivals))
            .and("departuresPerSecond", step -> step.rate(QueueFigures::departures))
            .and("rollbacksPerSecond", step -> step.rate(QueueFigures::rollbacks));

    private static final ApiTable<QueueTrend.Step> LOAD = HISTORY.and("recentDepths", QueueTrend.Step::recentDepths);

    private static final ApiTable<Map.Entry<String, WaitingRequests>> REQUESTS =
            ApiTable.<Map.Entry<String, WaitingRequests>>of("source", Map.Entry::getKey)
                    .and("reachable", source -> source.getValue().reachable())
                    .and("waiting", source -> known(source).map(WaitingRequests::count))
                    .and("oldestAgeMillis", source -> known(source).map(WaitingRequests::oldest))
                    .and("reason", source -> source.getValue().obstacle().map(WaitingRequests.Obstacle::cause));

    private HealthApiViews() {}

    static Map<String, ApiView<?>> of(BrokerInspector broker, Metrics metrics) {
        return Map.of(
                "findings",
                ApiView.whole(FINDINGS, new Diagnosis(broker)::findings),
                "requests",
                ApiView.whole(
                        REQUESTS,
                        () -> List.copyOf(metrics.snapshot().requests().entrySet())),
                "load",
                ApiView.whole(
                        LOAD,
                        () -> QueueTrend.ofEachQueue(metrics).stream()
                                .map(QueueTrend::latest)
                                .toList()),
                "history",
                new ApiView<>(
                        HISTORY,
                        Set.of("queue"),
                        (given, role) ->
                                Rows.whole(QueueTrend.of(metrics, broker.views().catalog(), given.required("queue"))
                                        .steps())));
    }

    /** The findings with the options of the command line. Checking a path connects to other brokers, so no port offers it. */
    static ApiView<Finding> diagnosis(BrokerInspector broker) {
        return new ApiView<>(FINDINGS, Set.of("from", "to", "contract", "patienceSeconds"), (given, role) -> {
            Diagnosis diagnosis =
                    new Diagnosis(broker, given.seconds("patienceSeconds").orElse(Diagnosis.PATIENCE), false);
            boolean ofPath = Stream.of("from", "to", "contract")
                    .anyMatch(name -> given.text(name).isPresent());
            return Rows.whole(
                    ofPath
                            ? diagnosis.path(
                                    given.required("from"),
                                    given.required("to"),
                                    given.text("contract").orElse(Contract.DEFAULT_NAME))
                            : diagnosis.findings());
        });
    }

    static Response prometheus(Metrics metrics) {
        return Response.text(200, "text/plain", metrics.prometheus()).with("Content-Type", Metrics.PROMETHEUS_TYPE);
    }

    static Response health(Metrics metrics) {
        Health health = metrics.health();
        return Response.json(
                health.status() == Health.Status.DOWN ? 503 : 200,
                Map.of("status", health.status(), "reasons", health.reasons()));
    }

    private static Optional<WaitingRequests> known(Map.Entry<String, WaitingRequests> source) {
        return Optional.of(source.getValue()).filter(WaitingRequests::reachable);
    }
}
