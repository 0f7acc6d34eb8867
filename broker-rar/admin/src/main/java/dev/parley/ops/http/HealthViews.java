package dev.parley.ops.http;

import dev.parley.engine.Engine;
import dev.parley.ops.diagnosis.Diagnosis;
import dev.parley.ops.diagnosis.Finding;
import dev.parley.ops.metrics.Health;
import dev.parley.ops.metrics.Metrics;
import dev.parley.ops.metrics.Snapshot.QueueFigures;
import java.util.Map;
import java.util.Set;

/** The views of how well the broker is doing. */
final class HealthViews {

    private static final Table<Finding> FINDINGS = Table.of("severity", Finding::severity)
            .and("kind", Finding::kind)
            .and("object", Finding::object)
            .and("cause", Finding::cause)
            .and("remedy", Finding::remedy)
            .and("remedyForm", Finding::remedyForm)
            .confidential("detail", Finding::detail);

    private static final Table<Trend.Step> HISTORY = Table.<Trend.Step>of(
                    "queue", step -> step.now().figures().name())
            .and("at", step -> step.now().at())
            .and("enabled", step -> step.now().figures().enabled())
            .and("depth", step -> step.now().figures().depth())
            .and("oldestAgeMillis", step -> step.now().figures().oldestAge())
            .and("delayed", step -> step.now().figures().delayed())
            .and("arrivalsPerSecond", step -> step.rate(QueueFigures::arrivals))
            .and("departuresPerSecond", step -> step.rate(QueueFigures::departures))
            .and("rollbacksPerSecond", step -> step.rate(QueueFigures::rollbacks));

    private static final Table<Trend.Step> LOAD = HISTORY.and("recentDepths", Trend.Step::recentDepths);

    private HealthViews() {}

    static Map<String, View<?>> of(Engine engine, Metrics metrics) {
        return Map.of(
                "findings", View.whole(FINDINGS, new Diagnosis(engine)::findings),
                "load",
                        View.whole(
                                LOAD,
                                () -> Trend.ofEachQueue(metrics).stream()
                                        .map(Trend::latest)
                                        .toList()),
                "history",
                        new View<>(
                                HISTORY,
                                Set.of("queue"),
                                (given, role) -> new View.Whole<>(Trend.of(metrics, given.required("queue"))
                                        .steps())));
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
}
