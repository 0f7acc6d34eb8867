package dev.parley.engine.repair;

import dev.parley.DialogState;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BulkEnd;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Lifecycle;
import dev.parley.engine.poison.Quarantine;
import dev.parley.engine.request.Ending;
import dev.parley.engine.table.Tables;
import dev.parley.engine.work.GroupHolders;
import dev.parley.engine.work.OwnTransactions;
import dev.parley.engine.work.UnitOfWork;
import dev.parley.engine.xa.HeuristicOutcomes;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An operator's repairs, each in a transaction of its own. Thread-safe. */
public record Repairs(
        OwnTransactions transactions,
        Lifecycle lifecycle,
        Catalogs catalogs,
        GroupHolders holders,
        HeuristicOutcomes heuristics,
        Function<BulkEnding, BulkRun> bulkRuns)
        implements BrokerRepairs {

    private static final Logger LOG = LoggerFactory.getLogger(Repairs.class);

    @Override
    public void retry(UUID group) {
        transactions.run(unit -> new Quarantine(unit).retry(group));
        LOG.info("An operator has given parked group {} back to its readers.", group);
    }

    @Override
    public UUID skip(UUID group, UUID message) {
        UUID kept = transactions.call(unit -> new Quarantine(unit).skip(group, message));
        LOG.warn(
                "An operator has skipped the poison message of group {}. It is kept as skipped message {}.",
                group,
                kept);
        return kept;
    }

    @Override
    public UUID endDialog(UUID group, UUID message, int code, String description) {
        Ending ending = Ending.withError(code, description);
        UUID kept = transactions.call(unit -> new Quarantine(unit).endDialog(group, message, ending));
        LOG.warn(
                "An operator has ended the poisoned dialog of group {}. Its message is kept as skipped message {}, and the later ones behind that.",
                group,
                kept);
        return kept;
    }

    @Override
    public boolean discardSkipped(UUID id) {
        ArgumentChecks.given(id, "skipped message's id");
        boolean found = transactions.call(unit -> discardSkipped(unit, id));
        if (found) {
            LOG.warn("An operator has discarded skipped message {}.", id);
        }
        return found;
    }

    @Override
    public void enableQueue(String name) {
        QualifiedName queue = QualifiedName.parse(name);
        lifecycle.requireOpen();
        catalogs.latest().queue(queue);
        catalogs.edit(draft -> draft.queues()
                .find(queue)
                .filter(found -> !found.enabled())
                .ifPresent(found -> draft.alterQueue(found.withEnabled(true))));
        LOG.info("An operator has enabled queue {}.", queue);
    }

    @Override
    public BulkEnd endDialogs(Set<DialogState> states) {
        return BulkEnding.of(bulkRuns, states);
    }

    @Override
    public void rollBackHolder(UUID group) {
        GroupHolders.Holder holder = holders.of(ArgumentChecks.given(group, "conversation group id"));
        if (holder == null || !holder.evict("An operator rolled the transaction back to free its groups.")) {
            throw ArgumentChecks.invalid("No open transaction of this node holds conversation group " + group
                    + ". It is free, prepared or held elsewhere: diagnose tells which.");
        }
        LOG.warn("An operator has rolled back the transaction that held group {}.", group);
    }

    @Override
    public void forceBranch(String branch, boolean commit) {
        heuristics.force(ArgumentChecks.given(branch, "branch's id"), commit);
        LOG.warn("An operator has forced XA branch {} to {}.", branch, commit ? "commit" : "roll back");
    }

    @Override
    public boolean forgetBranch(String branch) {
        boolean found = heuristics.forget(ArgumentChecks.given(branch, "branch's id"));
        if (found) {
            LOG.warn("An operator has deleted the record of forced XA branch {}.", branch);
        }
        return found;
    }

    private static boolean discardSkipped(UnitOfWork unit, UUID id) {
        // The lock keeps two operators from both counting the message as discarded.
        unit.group(id);
        boolean exists = unit.rows().get(Tables.SET_ASIDE, id).isPresent();
        if (exists) {
            unit.removeAtCommit(removals -> removals.discardSkipped(id));
        }
        return exists;
    }
}
