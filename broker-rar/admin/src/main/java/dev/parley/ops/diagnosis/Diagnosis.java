package dev.parley.ops.diagnosis;

import dev.parley.admin.Finding;
import dev.parley.engine.Admission;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Access;
import dev.parley.engine.catalog.Catalog;
import java.util.List;

/** Says why messages are not moving. It takes no lock and writes nothing. Thread-safe. */
public final class Diagnosis {

    private final Engine engine;

    public Diagnosis(Engine engine) {
        this.engine = engine;
    }

    /** The worst first. Empty for a healthy broker. */
    public List<Finding> findings() {
        return engine.catalogs().latest().queues().all().stream()
                .filter(queue -> !queue.enabled())
                .<Finding>map(queue -> Fault.error(
                        Finding.Kind.QUEUE_DISABLED,
                        "queue " + queue.name(),
                        "The queue is disabled.",
                        Remedy.statement("ALTER QUEUE " + queue.name() + " WITH STATUS = ON")))
                .toList();
    }

    /** What would hold up or fail a dialog between two services, before anything is sent. */
    public List<Finding> path(String from, String to, String contract) {
        Catalog catalog = engine.catalogs().latest();
        return Admission.refusal(catalog, to, contract, Access.OWNER, false).stream()
                .<Finding>map(refusal -> Fault.error(
                        Finding.Kind.NOT_DEFINED,
                        "dialogs from '" + from + "' to '" + to + "'",
                        refusal.description(),
                        Remedy.advice("Correct the names or the definitions.")))
                .toList();
    }
}
