package dev.parley.engine.repair;

import dev.parley.DialogState;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.BulkRepair;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.failure.MessageLookup;
import dev.parley.engine.model.Removal;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.poison.Quarantine;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.engine.request.Ending;
import dev.parley.engine.table.Tables;
import dev.parley.engine.transaction.Transactions;
import dev.parley.engine.work.GroupHolders;
import dev.parley.engine.work.OwnTransactions;
import dev.parley.engine.work.UnitOfWork;
import dev.parley.engine.xa.HeuristicOutcomes;
import java.time.InstantSource;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;

/** An operator's repairs, each in a transaction of its own. Thread-safe. */
public record Repairs(
        Transactions transactions,
        StoreReads reads,
        Catalogs catalogs,
        InstantSource clock,
        GroupHolders holders,
        HeuristicOutcomes heuristics,
        BiFunction<BulkEnding, RepairLog, BulkRun> bulkRuns,
        RepairLog log)
        implements BrokerRepairs {

    @Override
    public BrokerRepairs by(String operator) {
        return new Repairs(transactions, reads, catalogs, clock, holders, heuristics, bulkRuns, log.by(operator));
    }

    @Override
    public BulkRepair replay(String queue) {
        return bulk("replayed the failed messages of " + named(queue), new FailureSteps(reads).replay(queue));
    }

    @Override
    public BulkRepair discard(String queue) {
        return bulk("discarded the failed messages of " + named(queue), new FailureSteps(reads).discard(queue));
    }

    @Override
    public BulkRepair move(String queue, String service) {
        ArgumentChecks.given(service, "service name");
        return bulk(
                "moved the messages of " + named(queue) + " to '" + service + "'",
                QueueSteps.of(reads, queue, service));
    }

    @Override
    public BulkRepair purge(String queue) {
        return bulk("purged " + named(queue), QueueSteps.of(reads, queue, null));
    }

    @Override
    public BulkRepair retryParked() {
        return bulk("retried the parked groups", new FailureSteps(reads).retry(null));
    }

    @Override
    public BulkRepair retryParked(String queue) {
        return bulk("retried the parked groups of " + named(queue), new FailureSteps(reads).retry(queue));
    }

    @Override
    public UUID resend(UUID id, byte[] file, boolean oneWay) {
        MessageLookup.Found found = new MessageLookup(reads, catalogs.latest())
                .find(ArgumentChecks.given(id, "message's id"))
                .orElseThrow(() -> ArgumentChecks.invalid(
                        "There is no message " + id + ". Somebody may have dealt with it. List the failures again."));
        if (found.place() == null
                && !found.message().facts().isPlain()
                && found.message().dialog().equals(id)) {
            // Its next message may no longer be the one that was corrected.
            throw ArgumentChecks.invalid(
                    "%s is a dialog's handle. Give the message's sequence number too. That of its next one is %d."
                            .formatted(id, found.message().sequenceNumber()));
        }
        return resend(found, file, oneWay, "message " + id);
    }

    @Override
    public UUID resend(UUID dialog, long sequenceNumber, byte[] file) {
        String name = "message " + sequenceNumber + " of dialog " + ArgumentChecks.given(dialog, "conversation handle");
        SetAsideMessage waiting = new MessageLookup(reads, catalogs.latest())
                .waiting(dialog, sequenceNumber, true)
                .orElseThrow(
                        () -> ArgumentChecks.invalid("No " + name + " waits in a queue. It may have been received."));
        return resend(new MessageLookup.Found(null, waiting), file, false, name);
    }

    @Override
    public void retry(UUID group) {
        own().run(unit -> new Quarantine(unit).retry(group));
        log.record("given parked group " + group + " back to its readers", 1);
    }

    @Override
    public UUID skip(UUID group, UUID message) {
        UUID kept = own().call(unit -> new Quarantine(unit).skip(group, message));
        log.record("skipped the poison message of group " + group + ". It is kept as skipped message " + kept, 1);
        return kept;
    }

    @Override
    public UUID endDialog(UUID group, UUID message, int code, String description) {
        Ending ending = Ending.withError(code, description);
        UUID kept = own().call(unit -> new Quarantine(unit).endDialog(group, message, ending));
        log.record(
                "ended the poisoned dialog of group " + group + ". Its message is kept as skipped message " + kept
                        + ", and the later ones behind that",
                1);
        return kept;
    }

    @Override
    public boolean discardSkipped(UUID id) {
        ArgumentChecks.given(id, "skipped message's id");
        boolean found = own().call(unit -> discardSkipped(unit, id));
        if (found) {
            log.record("discarded skipped message " + id, 1);
        }
        return found;
    }

    @Override
    public void enableQueue(String name) {
        QualifiedName queue = QualifiedName.parse(name);
        reads.lifecycle().requireOpen();
        catalogs.latest().queue(queue);
        catalogs.edit(draft -> draft.queues()
                .find(queue)
                .filter(found -> !found.enabled())
                .ifPresent(found -> draft.alterQueue(found.withEnabled(true))));
        log.record("enabled queue " + queue, 1);
    }

    @Override
    public BulkEnd endDialogs(Set<DialogState> states) {
        return BulkEnding.of(request -> bulkRuns.apply(request, log), states);
    }

    @Override
    public void rollBackHolder(UUID group) {
        GroupHolders.Holder holder = holders.of(ArgumentChecks.given(group, "conversation group id"));
        if (holder == null || !holder.evict("An operator rolled the transaction back to free its groups.")) {
            throw ArgumentChecks.invalid("No open transaction of this node holds conversation group " + group
                    + ". It is free, prepared or held elsewhere: diagnose tells which.");
        }
        log.record("rolled back the transaction that held group " + group, 1);
    }

    @Override
    public void forceBranch(String branch, boolean commit) {
        heuristics.force(ArgumentChecks.given(branch, "branch's id"), commit);
        log.record("forced XA branch " + branch + (commit ? " to commit" : " to roll back"), 1);
    }

    @Override
    public boolean forgetBranch(String branch) {
        boolean found = heuristics.forget(ArgumentChecks.given(branch, "branch's id"));
        if (found) {
            log.record("deleted the record of forced XA branch " + branch, 1);
        }
        return found;
    }

    private static boolean discardSkipped(UnitOfWork unit, UUID id) {
        RepairBatches.lockOutOtherOperators(unit);
        boolean exists = unit.rows().get(Tables.SET_ASIDE, id).isPresent();
        if (exists) {
            unit.removeAtCommit(removals -> removals.removeSkipped(id, Removal.OPERATOR));
        }
        return exists;
    }

    private UUID resend(MessageLookup.Found found, byte[] file, boolean oneWay, String name) {
        UUID kept = transactions.runAlone(new Resend(found, ArgumentChecks.given(file, "new body"), oneWay)::apply);
        log.record("sent a corrected body for " + name + ". The original is kept as skipped message " + kept, 1);
        return kept;
    }

    private OwnTransactions own() {
        return log.transactions();
    }

    private BulkRepair bulk(String act, BulkRequest.Steps steps) {
        return new BulkRequest(transactions, reads, catalogs, clock, log, act, steps, Choice.ALL, null);
    }

    private static QualifiedName named(String queue) {
        return QualifiedName.parse(ArgumentChecks.given(queue, "queue name"));
    }
}
