package dev.parley.admin.diagnosis;

import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.engine.view.Locks;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Says why messages are not moving. It takes no lock, writes nothing, and reads a bounded number of rows. Thread-safe. */
public final class Diagnosis {

    /** How long something may last, by default, and still count as normal work. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    /** How long messages may wait with no reader while the broker is healthy. It allows for a redeployment. */
    private static final Duration UNREAD_LIMIT = Duration.ofMinutes(5);

    private final BrokerInspector broker;
    private final Duration patience;
    private final boolean openedForCommand;

    /** For a broker that is serving. */
    public Diagnosis(BrokerInspector broker) {
        this(broker, PATIENCE, false);
    }

    /**
     * {@code openedForCommand} says that the broker was opened only to run this diagnosis. Its port and key file are
     * then not the servers', so they are not checked.
     */
    public Diagnosis(BrokerInspector broker, Duration patience, boolean openedForCommand) {
        this.broker = broker;
        this.patience = patience;
        this.openedForCommand = openedForCommand;
    }

    /**
     * For the health check: a sentence for each queue whose messages have waited five minutes, during which no node has
     * had a reader on it. It reads no message of a queue that has a reader.
     */
    public static List<String> unreadQueues(BrokerInspector broker) {
        CheckContext context = new Diagnosis(broker, UNREAD_LIMIT, false).context();
        return inOrder(new BacklogChecks(context, () -> broker.transactions().lockHolders()).missingReaders()).stream()
                .map(finding -> "The " + finding.object() + " has no reader. " + finding.cause())
                .toList();
    }

    /** For the health check: a sentence for each source that cannot be read, or whose requests have waited five minutes. */
    public static List<String> stuckRequests(BrokerInspector broker, MetricsSnapshot figures) {
        Map<String, WaitingRequests> stuck = new LinkedHashMap<>(figures.requests());
        stuck.values()
                .removeIf(waiting -> waiting.reachable() && waiting.oldest().compareTo(UNREAD_LIMIT) < 0);
        return stuck.isEmpty()
                ? List.of()
                : new RequestChecks(new Diagnosis(broker).context(), stuck)
                        .faults()
                        .map(fault -> "Something holds up " + fault.object() + ". " + fault.cause())
                        .toList();
    }

    /** The worst first. Empty for a healthy broker. */
    public List<Finding> findings() {
        return unlessMigrationWaits(this::allFaults);
    }

    /**
     * What would hold up or fail a dialog between two services, before anything is sent. If a route leads to another
     * broker, this connects to it, which may take a few seconds.
     */
    public List<Finding> path(String from, String to, String contract) {
        ArgumentChecks.given(from, "initiating service's name");
        ArgumentChecks.given(to, "target service's name");
        ArgumentChecks.given(contract, "contract's name");
        return unlessMigrationWaits(() -> new DialogPathChecks(context(), from, to, contract).faults());
    }

    private Stream<Fault> allFaults() {
        CheckContext context = context();
        List<Locks.Row> holders = broker.transactions().lockHolders();
        MetricsSnapshot figures = broker.metrics().snapshot(patience);
        return Stream.of(
                        new FailureChecks(context).faults(),
                        new DisabledObjectChecks(context).faults(),
                        new SpaceChecks(figures, broker.node().storeDescription()).faults(),
                        new BacklogChecks(context, () -> holders).faults(),
                        new RequestChecks(context, figures.requests()).faults(),
                        new HalfEndedDialogChecks(context).faults(),
                        new TransactionChecks(context, holders).faults(),
                        new TransmissionQueueChecks(context).faults(),
                        new PeerChecks(context).faults(),
                        new CertificateChecks(context).faults(),
                        alerts())
                .flatMap(faults -> faults);
    }

    /** While a migration waits no message can be read, so only alerts and XA branches are checked. */
    private List<Finding> unlessMigrationWaits(Supplier<Stream<Fault>> checks) {
        broker.node().requireOpen();
        return inOrder(
                broker.node().isMigrationWaiting()
                        ? Stream.concat(alerts(), new TransactionChecks(context(), List.of()).allBranches())
                        : checks.get());
    }

    private Stream<Fault> alerts() {
        return broker.node().alerts().stream().map(Fault::of);
    }

    private CheckContext context() {
        broker.node().requireOpen();
        return new CheckContext(
                broker, broker.node().latestCatalog(), broker.node().now(), patience, openedForCommand);
    }

    /** Sorts the faults by severity. A fault that two checks have found is reported once. */
    private static List<Finding> inOrder(Stream<Fault> faults) {
        Map<List<Object>, Finding> distinct = new LinkedHashMap<>();
        faults.sorted(Comparator.comparing(Fault::severity).thenComparing(Fault::kind))
                .forEachOrdered(fault -> distinct.putIfAbsent(List.of(fault.kind(), fault.object()), fault));
        return List.copyOf(distinct.values());
    }
}
