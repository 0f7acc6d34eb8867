package dev.parley.engine.sweep;

import dev.parley.BrokerException;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.monitor.QueueReadership;
import dev.parley.engine.remote.endpoint.TransportTransaction;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.store.SweepTask;
import dev.parley.engine.transaction.Statements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Does the work that no application asks for: timers, lifetimes, the transmission queue, the effects of DDL, events and waking readers. Thread-safe.
 *
 * <p>It follows stored state alone and never waits for a group, so any number of nodes can sweep, at any time.
 */
public final class Sweeper {

    private static final List<SweepTask> ORDER = List.of(SweepTask.REVIEW, SweepTask.DEADLINE, SweepTask.TRANSMISSION);
    private static final int DIALOGS_PER_TRANSACTION = 32;
    private static final Budget TRANSMISSIONS = new Budget(512, 4 << 20);

    /** One sweep leaves the rest of a long chore to the next, so that the other chores keep their pace. */
    private static final int TRANSACTIONS_PER_CHORE = 16;

    private final Engine engine;
    private final EventNotifier notifier;
    private final QueueReadership readership;
    private @Nullable RuntimeException failure;
    private final Map<SweepTask, SweepTask.Item> resumeAfter = new HashMap<>();
    private final Set<UUID> passedOver = new HashSet<>();

    public Sweeper(Engine engine) {
        this.engine = engine;
        notifier = new EventNotifier(engine);
        readership = new QueueReadership(engine);
    }

    /** Sweeps once. Returns whether there may be more to do at once. */
    public synchronized boolean sweep() {
        engine.deliveryCounts().store();
        engine.poison().releaseDue();
        engine.store().tidy();
        Catalog catalog = engine.catalogs().latest();
        boolean more = false;
        for (SweepTask task : ORDER) {
            more |= work(task, upTo(task, catalog));
        }
        signal(catalog);
        readership.publish(catalog);
        engine.uncleanStops().checkIfDue();
        throwUnmended();
        return more;
    }

    /** Does all that is due now, except in groups that are locked. */
    public synchronized void finish() {
        engine.deliveryCounts().store();
        engine.poison().releaseDue();
        Catalog catalog = engine.catalogs().latest();
        for (SweepTask task : ORDER) {
            resumeAfter.remove(task);
            long upTo = upTo(task, catalog);
            boolean more = true;
            while (more) {
                more = work(task, upTo);
            }
        }
        signal(catalog);
        throwUnmended();
    }

    private long upTo(SweepTask task, Catalog catalog) {
        return switch (task) {
            case REVIEW -> catalog.lastDisruptiveChange() - 1L;
            case DEADLINE -> engine.now();
            case TRANSMISSION -> catalog.version() - 1;
        };
    }

    private void signal(Catalog catalog) {
        Set<Integer> services = engine.store().servicesWithMessages();
        services.forEach(engine.signals()::arrived);
        notifier.run(catalog, services);
        engine.mailboxes().sweep(services);
    }

    private void throwUnmended() {
        RuntimeException unmended = failure;
        failure = null;
        if (unmended != null) {
            throw unmended;
        }
    }

    private boolean work(SweepTask task, long upTo) {
        if (upTo < 0) {
            return false;
        }
        if (task == SweepTask.DEADLINE && !resumeAfter.containsKey(task)) {
            passedOver.clear();
        }
        boolean progressed = false;
        for (int round = 0; round < TRANSACTIONS_PER_CHORE; round++) {
            List<SweepTask.Item> page =
                    engine.store().tasks(task, upTo, resumeAfter.remove(task), DIALOGS_PER_TRANSACTION);
            if (page.size() == DIALOGS_PER_TRANSACTION) {
                resumeAfter.put(task, page.get(page.size() - 1));
            }
            progressed |= tendEach(task, page);
            if (!resumeAfter.containsKey(task)) {
                return progressed;
            }
        }
        return true;
    }

    /** A dialog that cannot be tended holds up no other. Its failure is thrown when the sweep has done the rest. */
    private boolean tendEach(SweepTask task, List<SweepTask.Item> page) {
        try {
            return tend(task, page);
        } catch (StoreUnreachableException e) {
            throw e;
        } catch (RuntimeException e) {
            if (page.size() > 1) {
                return page.stream().map(item -> tendEach(task, List.of(item))).reduce(false, Boolean::logicalOr);
            }
            failure = new BrokerException(
                    BrokerException.STORE_FAILED,
                    "The work that is due on dialog " + page.get(0).handle() + " fails: " + e,
                    e);
            return false;
        }
    }

    private boolean tend(SweepTask task, List<SweepTask.Item> page) {
        boolean progressed = false;
        Iterator<SweepTask.Item> items = page.iterator();
        List<UUID> remotes = new ArrayList<>();
        while (items.hasNext()) {
            progressed |= engine.runAlone(statements -> {
                boolean tended = tendSome(statements, task, items);
                remotes.addAll(statements.remotesMet());
                return tended;
            });
        }
        return (!remotes.isEmpty() && TransportTransaction.settle(engine, remotes)) || progressed;
    }

    private boolean tendSome(Statements statements, SweepTask task, Iterator<SweepTask.Item> items) {
        boolean progressed = false;
        long bytes = 0;
        while (items.hasNext() && bytes < TRANSMISSIONS.bytes()) {
            OptionalLong fetched = statements
                    .sweeping()
                    .tend(items.next().handle(), TRANSMISSIONS, task == SweepTask.DEADLINE ? passedOver : null);
            progressed |= fetched.isPresent();
            bytes += fetched.orElse(0);
        }
        return progressed;
    }
}
