package dev.parley.engine.repair;

import dev.parley.BrokerException;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.model.Handles;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.Budget;
import dev.parley.engine.table.RepairLogRow;
import dev.parley.engine.table.Tables;
import dev.parley.engine.work.OwnTransactions;
import dev.parley.engine.work.UnitOfWork;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records what one operator does, in the log and in the store. Thread-safe. */
public record RepairLog(OwnTransactions transactions, StoreReads reads, String operator) {

    /** Who makes a repair that was given no name. */
    public static final String UNNAMED = "an application";

    private static final Logger LOG = LoggerFactory.getLogger(Repairs.class);
    private static final Duration KEPT = Duration.ofDays(90);
    private static final int PRUNED_AT_ONCE = 20;
    private static final int LONGEST_OPERATOR = 256;
    private static final int LONGEST_ACT = 2_000;
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    /** One act, which may take many transactions. For one thread. */
    final class Entry {

        private final String act;
        private @Nullable UUID id;
        private long begunAt;

        private Entry(String act) {
            this.act = oneLine(act, LONGEST_ACT);
        }

        /** Stores the count so far with the changes that it counts, so that it is exact after a crash. */
        void write(UnitOfWork unit, long count) {
            if (id == null) {
                UUID fresh = unit.newId();
                id = reversed(fresh);
                begunAt = unit.now();
                reads
                        .views()
                        .rows(
                                Tables.REPAIR_LOG,
                                reversed(Handles.firstAt(begunAt - KEPT.toMillis())),
                                Budget.of(PRUNED_AT_ONCE))
                        .stream()
                        .filter(old -> old.begunAt() < begunAt - KEPT.toMillis())
                        .forEach(old -> unit.rows().delete(Tables.REPAIR_LOG, old.id()));
            }
            unit.rows().put(new RepairLogRow(id, begunAt, operator, act, count));
        }

        void finish(long count) {
            LOG.warn("An operator has {}. Count: {}. By: {}.", act, count, operator);
        }
    }

    RepairLog by(String name) {
        if (ArgumentChecks.given(name, "operator's name").isBlank()) {
            throw ArgumentChecks.invalid("The operator's name is blank. Say who makes the repair.");
        }
        return new RepairLog(transactions, reads, oneLine(name, LONGEST_OPERATOR));
    }

    /** {@code act} completes the sentence "An operator has". */
    Entry begin(String act) {
        return new Entry(act);
    }

    /** For an act that has been committed. It stands even if the store takes no record, as while a migration waits. */
    void record(String act, long count) {
        Entry entry = begin(act);
        entry.finish(count);
        try {
            transactions.run(unit -> entry.write(unit, count));
        } catch (BrokerException e) {
            LOG.warn("The store has no record of that repair: {}", e.getMessage());
        }
    }

    private static UUID reversed(UUID timeOrdered) {
        return new UUID(~timeOrdered.getMostSignificantBits(), timeOrdered.getLeastSignificantBits());
    }

    private static String oneLine(String text, int longest) {
        return CONTROL.matcher(text.length() <= longest ? text : text.substring(0, longest) + " [...]")
                .replaceAll(" ");
    }
}
