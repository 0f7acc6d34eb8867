package dev.parley.engine;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.remote.Ledger;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Chore;
import dev.parley.engine.store.StoreUnreachableException;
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

    private static final List<Chore> ORDER = List.of(Chore.REVIEW, Chore.DEADLINE, Chore.TRANSMISSION);
    private static final int DIALOGS_PER_TRANSACTION = 32;
    private static final Budget TRANSMISSIONS = new Budget(512, 4 << 20);

    /** One sweep leaves the rest of a long chore to the next, so that the other chores keep their pace. */
    private static final int TRANSACTIONS_PER_CHORE = 16;

    private final Engine engine;
    private final Notifier notifier;
    private final Readership readership;
    private @Nullable RuntimeException failure;
    private final Map<Chore, Chore.Item> resumeAfter = new HashMap<>();
    private final Set<UUID> passedOver = new HashSet<>();

    Sweeper(Engine engine) {
        this.engine = engine;
        notifier = new Notifier(engine);
        readership = new Readership(engine);
    }

    /** Sweeps once. Returns whether there may be more to do at once. */
    public synchronized boolean sweep() {
        engine.deliveryCounts().store();
        engine.poison().releaseDue();
        engine.store().tidy();
        Catalog catalog = engine.catalogs().latest();
        boolean more = false;
        for (Chore chore : ORDER) {
            more |= work(chore, upTo(chore, catalog));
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
        for (Chore chore : ORDER) {
            resumeAfter.remove(chore);
            long upTo = upTo(chore, catalog);
            boolean more = true;
            while (more) {
                more = work(chore, upTo);
            }
        }
        signal(catalog);
        throwUnmended();
    }

    private long upTo(Chore chore, Catalog catalog) {
        return switch (chore) {
            case REVIEW -> catalog.lastUpheaval() - 1L;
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

    private boolean work(Chore chore, long upTo) {
        if (upTo < 0) {
            return false;
        }
        if (chore == Chore.DEADLINE && !resumeAfter.containsKey(chore)) {
            passedOver.clear();
        }
        boolean progressed = false;
        for (int round = 0; round < TRANSACTIONS_PER_CHORE; round++) {
            List<Chore.Item> page =
                    engine.store().chores(chore, upTo, resumeAfter.remove(chore), DIALOGS_PER_TRANSACTION);
            if (page.size() == DIALOGS_PER_TRANSACTION) {
                resumeAfter.put(chore, page.get(page.size() - 1));
            }
            progressed |= tendEach(chore, page);
            if (!resumeAfter.containsKey(chore)) {
                return progressed;
            }
        }
        return true;
    }

    /** A dialog that cannot be tended holds up no other. Its failure is thrown when the sweep has done the rest. */
    private boolean tendEach(Chore chore, List<Chore.Item> page) {
        try {
            return tend(chore, page);
        } catch (StoreUnreachableException e) {
            throw e;
        } catch (RuntimeException e) {
            if (page.size() > 1) {
                return page.stream().map(item -> tendEach(chore, List.of(item))).reduce(false, Boolean::logicalOr);
            }
            failure = new BrokerException(
                    BrokerException.STORE_FAILED,
                    "The work that is due on dialog " + page.get(0).handle() + " fails: " + e,
                    e);
            return false;
        }
    }

    private boolean tend(Chore chore, List<Chore.Item> page) {
        boolean progressed = false;
        Iterator<Chore.Item> items = page.iterator();
        List<UUID> standIns = new ArrayList<>();
        while (items.hasNext()) {
            progressed |= engine.runAlone(statements -> {
                boolean tended = tendSome(statements, chore, items);
                standIns.addAll(statements.standInsMet());
                return tended;
            });
        }
        return (!standIns.isEmpty() && Ledger.settle(engine, standIns)) || progressed;
    }

    private boolean tendSome(Statements statements, Chore chore, Iterator<Chore.Item> items) {
        boolean progressed = false;
        long bytes = 0;
        while (items.hasNext() && bytes < TRANSMISSIONS.bytes()) {
            OptionalLong fetched = statements
                    .sweeping()
                    .tend(items.next().handle(), TRANSMISSIONS, chore == Chore.DEADLINE ? passedOver : null);
            progressed |= fetched.isPresent();
            bytes += fetched.orElse(0);
        }
        return progressed;
    }
}
