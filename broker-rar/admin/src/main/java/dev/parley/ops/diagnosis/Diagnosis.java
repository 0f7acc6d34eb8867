package dev.parley.ops.diagnosis;

import dev.parley.engine.Engine;
import dev.parley.engine.Locks;
import dev.parley.engine.Refusals;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Says why messages are not moving. It takes no lock, writes nothing, and reads a bounded number of rows. Thread-safe. */
public final class Diagnosis {

    /** How long something may last, by default, and still count as normal work. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Engine engine;
    private final Duration patience;
    private final boolean visiting;

    /** For a broker that is serving. */
    public Diagnosis(Engine engine) {
        this(engine, PATIENCE, false);
    }

    /** A visiting broker has been opened only to ask, so its own port and key file say nothing of the servers'. */
    public Diagnosis(Engine engine, Duration patience, boolean visiting) {
        this.engine = engine;
        this.patience = patience;
        this.visiting = visiting;
    }

    /** The worst first. Empty for a healthy broker. */
    public List<Finding> findings() {
        Examination examination = examination();
        List<Locks.Row> holders = Locks.of(engine);
        return inOrder(Stream.of(
                        new Stoppages(examination).faults(),
                        new Backlogs(examination, holders).faults(),
                        new HalfEnded(examination).faults(),
                        new Transactions(examination, holders).faults(),
                        new Transmissions(examination).faults(),
                        new Neighbourhood(examination).faults(),
                        new Certificates(examination).faults(),
                        engine.alerts().all().stream().map(Fault::of))
                .flatMap(faults -> faults));
    }

    /**
     * What would hold up or fail a dialog between two services, before anything is sent. If a route leads to another
     * broker, this connects to it, which may take a few seconds.
     */
    public List<Finding> path(String from, String to, String contract) {
        Refusals.given(from, "initiating service's name");
        Refusals.given(to, "target service's name");
        Refusals.given(contract, "contract's name");
        return inOrder(new DialogPath(examination(), from, to, contract).faults());
    }

    private Examination examination() {
        engine.requireOpen();
        return new Examination(engine, engine.catalogs().latest(), engine.now(), patience, visiting);
    }

    /** Checks that come upon the same fault from two sides report it once. */
    private static List<Finding> inOrder(Stream<Fault> faults) {
        Map<List<Object>, Finding> distinct = new LinkedHashMap<>();
        faults.sorted(Comparator.comparing(Fault::severity).thenComparing(Fault::kind))
                .forEachOrdered(fault -> distinct.putIfAbsent(List.of(fault.kind(), fault.object()), fault));
        return List.copyOf(distinct.values());
    }
}
