package dev.parley.admin.metrics;

import dev.parley.BrokerException;
import dev.parley.admin.diagnosis.Diagnosis;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.store.Alert;
import dev.parley.engine.view.Views;
import dev.parley.runtime.broker.BackgroundTask;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** A broker's figures and health. A reading costs the same whatever the backlog. Thread-safe. */
public final class Metrics {

    /** The media type of {@link #prometheus()}. */
    public static final String PROMETHEUS_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final BrokerInspector broker;
    private final SampleHistory history = new SampleHistory();

    /** Does nothing until it is read or {@linkplain #start started}. */
    public Metrics(BrokerInspector broker) {
        this.broker = broker;
    }

    /** Shows the figures through JMX, and samples them while messages move, until the result is closed. */
    public AutoCloseable start(Executor threads) {
        BackgroundTask sampling = new BackgroundTask("sampling of metrics", this::sampleIfBusy);
        threads.execute(sampling);
        BrokerBean bean = BrokerBean.register(broker.node(), this);
        return () -> {
            sampling.stop();
            bean.unregister();
        };
    }

    /**
     * The figures as they are now.
     *
     * @throws BrokerException if the broker is closed, or cannot read its store
     */
    public MetricsSnapshot snapshot() {
        MetricsSnapshot snapshot = broker.metrics().snapshot(Diagnosis.PATIENCE);
        history.offer(snapshot);
        return snapshot;
    }

    /**
     * Up to 360 samples, the oldest first, at least ten seconds apart. None is taken while this node is idle and nobody
     * reads the metrics, so a rate must go by {@link MetricsSnapshot#takenAt()}.
     */
    public List<MetricsSnapshot> history() {
        if (isSampleDue()) {
            snapshot();
        }
        return history.samples();
    }

    /** The figures as they are now, in Prometheus's text format. Throws as {@link #snapshot()} does. */
    public String prometheus() {
        return PrometheusText.of(samples());
    }

    /** The figures as they are now, by the names of their metrics. Throws as {@link #snapshot()} does. */
    public List<Sample> samples() {
        MetricsSnapshot snapshot = snapshot();
        return Samples.of(snapshot, failed(snapshot));
    }

    /** Reads the store, and reports a failure to do so instead of throwing it. */
    public Health health() {
        try {
            List<String> reasons =
                    broker.node().isMigrationWaiting() ? problemsDuringMigration() : problems(snapshot());
            return new Health(reasons.isEmpty() ? Health.Status.UP : Health.Status.DEGRADED, reasons);
        } catch (BrokerException e) {
            return new Health(Health.Status.DOWN, List.of(String.valueOf(e.getMessage())));
        }
    }

    /** Reads the failed messages themselves, up to a limit. So it is no part of a snapshot or of the health. */
    FailedCounts failed(MetricsSnapshot snapshot) {
        return FailedCounts.of(broker.views().failures(Views.FAILURE_SAMPLE), snapshot);
    }

    /** Returns the milliseconds until the next call. */
    long sampleIfBusy() {
        if (isSampleDue() && broker.metrics().wasBusy()) {
            snapshot();
        }
        return SampleHistory.INTERVAL.toMillis();
    }

    private boolean isSampleDue() {
        return history.isDue(Instant.ofEpochMilli(broker.node().now()));
    }

    /** A waiting migration is DEGRADED and not DOWN, since a restart would interrupt the recovery that it waits for. */
    private List<String> problemsDuringMigration() {
        // There are no figures yet. This read shows whether the database answers.
        broker.views().branches();
        return alerts();
    }

    private List<String> alerts() {
        return broker.node().alerts().stream()
                .filter(alert -> alert.kind().holdsMessagesUp())
                .map(Alert::cause)
                .toList();
    }

    private List<String> problems(MetricsSnapshot snapshot) {
        List<String> reasons = new ArrayList<>();
        if (!broker.node().currentCatalog().options().enabled()) {
            reasons.add("The broker is disabled, so it delivers no messages.");
        }
        reasons.addAll(alerts());
        snapshot.queues().stream()
                .filter(queue -> !queue.enabled())
                .forEach(queue -> reasons.add("The queue " + queue.name() + " is disabled."));
        reasons.addAll(Diagnosis.unreadQueues(broker));
        reasons.addAll(Diagnosis.stuckRequests(broker, snapshot));
        if (snapshot.branchesInDoubt() > 0) {
            reasons.add("Branches in doubt keep their conversation groups locked: " + snapshot.branchesInDoubt() + ".");
        }
        return List.copyOf(reasons);
    }
}
