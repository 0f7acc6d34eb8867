package dev.parley.tsql.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.security.Caller;
import dev.parley.engine.security.Callers;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptPosition;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The activation procedures that a session has created. It runs them whenever the session waits, and after each batch.
 * They are not stored, and they give way to any listener.
 */
public final class SessionProcedures implements SessionWaiter {
    /** The script gets its thread back after so many, even if messages keep coming. */
    private static final int MOST_RECEIVES = 1_000;

    /** Runs a procedure's statements in a session of their own. */
    public interface Body {
        void run(Caller user, ProcedureRun run);
    }

    private record Procedure(int id, ScriptPosition at, Body body) {}

    private final ScriptBroker broker;
    private final SessionDialogs dialogs;
    private final SessionWaiter host;
    private final SessionOutput output;
    private final Map<QualifiedName, Procedure> procedures = new HashMap<>();
    private final Set<QualifiedName> failed = new HashSet<>();
    private final Set<List<QualifiedName>> missing = new HashSet<>();
    private final Set<Integer> leftToListeners = new HashSet<>();

    /** Counts down, as the ids of the catalog's objects count up. */
    private int nextId = Integer.MAX_VALUE;

    public SessionProcedures(ScriptBroker broker, SessionDialogs dialogs, SessionWaiter host, SessionOutput output) {
        this.broker = broker;
        this.dialogs = dialogs;
        this.host = host;
        this.output = output;
    }

    public void define(QualifiedName name, ScriptPosition at, Body body) {
        drop(name);
        procedures.put(name, new Procedure(nextId--, at, body));
    }

    /** Returns false if the session has no such procedure. */
    public boolean drop(QualifiedName name) {
        failed.remove(name);
        return procedures.remove(name) != null;
    }

    /** Their object ids, by name. */
    public Map<QualifiedName, Integer> ids() {
        return procedures.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().id()));
    }

    /** Whether the session has the procedure that an ACTIVATION clause names. */
    boolean has(@Nullable String procedure) {
        return procedure != null && procedures.containsKey(QualifiedName.parse(procedure));
    }

    /** Returns true the first time that a queue names a procedure which the session lacks. */
    public boolean noteIfMissing(QualifiedName queue, @Nullable String procedure) {
        return procedure != null && !has(procedure) && missing.add(List.of(queue, QualifiedName.parse(procedure)));
    }

    @Override
    public boolean until(QualifiedName queue, Duration patience, BooleanSupplier attempt) {
        return host.until(
                queue,
                patience,
                () -> attempt.getAsBoolean() || (!patience.isZero() && activate() && attempt.getAsBoolean()));
    }

    @Override
    public void pause(Duration length) {
        activate();
        host.pause(length);
    }

    /** Runs the procedures whose queues have messages of the session's dialogs, and says whether they received any. */
    public boolean activate() {
        if (procedures.isEmpty() || dialogs.isEmpty()) {
            return false;
        }
        int receives = 0;
        int before;
        do {
            before = receives;
            for (Queue queue : queuesWithWork()) {
                receives += run(queue, MOST_RECEIVES - receives);
            }
        } while (receives > before && receives < MOST_RECEIVES);
        return receives > 0;
    }

    /** Whether the queue has a message that a procedure of this session may take. */
    boolean hasMessagesIn(Queue queue) {
        return dialogs.next(queue.name(), message -> true).isPresent();
    }

    private List<Queue> queuesWithWork() {
        Catalog catalog = broker.catalogs().current();
        Set<Integer> withMessages = broker.views().reads().store().servicesWithMessages();
        return catalog.queues().all().stream()
                .filter(queue -> catalog.options().enabled() && queue.enabled())
                .filter(queue -> queue.activation().servesListeners()
                        && has(queue.activation().procedure()))
                .filter(queue -> !Collections.disjoint(catalog.servicesOn(queue.id()), withMessages))
                .filter(this::hasMessagesIn)
                .toList();
    }

    private int run(Queue queue, int mostReceives) {
        QualifiedName name = QualifiedName.parse(queue.activation().procedure());
        Procedure procedure = requireNonNull(procedures.get(name));
        if (failed.contains(name) || mostReceives == 0) {
            return 0;
        }
        String subject = "Procedure " + name + " of queue " + queue.name();
        if (broker.readership().isServed(queue.id())) {
            if (leftToListeners.add(queue.id())) {
                output.notice(
                        new Notice(procedure.at(), subject + " does not run while the queue has another reader."));
            }
            return 0;
        }
        ProcedureRun run = new ProcedureRun(broker, host, mostReceives);
        try {
            procedure
                    .body()
                    .run(requireNonNullElse(Callers.executing(broker.catalogs().current(), queue), Caller.OWNER), run);
        } catch (BrokerException | ProcedureRun.Failure e) {
            if (e instanceof BrokerException error && error.errorNumber() == BrokerException.CLOSED) {
                throw e;
            }
            failed.add(name);
            output.notice(new Notice(
                    procedure.at(),
                    subject + " has failed. "
                            + (e instanceof BrokerException error ? "Msg " + error.errorNumber() + ", " : "")
                            + e.getMessage()
                            + " What it had not committed is back in the queue. It runs again after ALTER PROCEDURE."));
        }
        return run.receives();
    }
}
