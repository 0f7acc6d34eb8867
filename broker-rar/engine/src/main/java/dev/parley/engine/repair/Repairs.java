package dev.parley.engine.repair;

import dev.parley.DialogState;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BulkEnd;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.request.Ending;
import dev.parley.engine.transaction.Transaction;
import dev.parley.engine.xa.HeuristicOutcomes;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An operator's acts, each in a transaction of its own. Thread-safe. */
public record Repairs(Engine engine) implements BrokerRepairs {

    private static final Logger LOG = LoggerFactory.getLogger(Repairs.class);

    @Override
    public void retry(UUID group) {
        engine.runAlone(statements -> {
            statements.quarantine().retry(group);
            return group;
        });
        LOG.info("An operator has given parked group {} back to its readers.", group);
    }

    @Override
    public UUID skip(UUID group, UUID message) {
        UUID kept = engine.runAlone(statements -> statements.quarantine().skip(group, message));
        LOG.warn(
                "An operator has skipped the poison message of group {}. It is kept as skipped message {}.",
                group,
                kept);
        return kept;
    }

    @Override
    public UUID endDialog(UUID group, UUID message, int code, String description) {
        Ending ending = Ending.withError(code, description);
        UUID kept = engine.runAlone(statements -> statements.quarantine().endDialog(group, message, ending));
        LOG.warn(
                "An operator has ended the poisoned dialog of group {}. Its message is kept as skipped message {}, and the later ones behind that.",
                group,
                kept);
        return kept;
    }

    @Override
    public boolean discardSkipped(UUID id) {
        BrokerErrors.given(id, "skipped message's id");
        boolean found = engine.runAlone(statements -> statements.discardSkipped(id));
        if (found) {
            LOG.warn("An operator has discarded skipped message {}.", id);
        }
        return found;
    }

    @Override
    public void enableQueue(String name) {
        QualifiedName queue = QualifiedName.parse(name);
        engine.requireOpen();
        Catalogs.queue(engine.catalogs().latest(), queue);
        engine.catalogs()
                .edit(draft -> draft.queues()
                        .find(queue)
                        .filter(found -> !found.enabled())
                        .ifPresent(found -> draft.alterQueue(found.withEnabled(true))));
        LOG.info("An operator has enabled queue {}.", queue);
    }

    @Override
    public BulkEnd endDialogs(Set<DialogState> states) {
        return BulkEnding.of(engine, states);
    }

    @Override
    public void rollBackHolder(UUID group) {
        Transaction holder = engine.holders().get(BrokerErrors.given(group, "conversation group id"));
        if (holder == null
                || !holder.evict(RollbackCause.of("An operator rolled the transaction back to free its groups."))) {
            throw BrokerErrors.invalid("No open transaction of this node holds conversation group " + group
                    + ". It is free, prepared or held elsewhere: diagnose tells which.");
        }
        LOG.warn("An operator has rolled back the transaction that held group {}.", group);
    }

    @Override
    public void forceBranch(String branch, boolean commit) {
        new HeuristicOutcomes(engine).force(BrokerErrors.given(branch, "branch's id"), commit);
        LOG.warn("An operator has forced XA branch {} to {}.", branch, commit ? "commit" : "roll back");
    }

    @Override
    public boolean forgetBranch(String branch) {
        boolean found = new HeuristicOutcomes(engine).forget(BrokerErrors.given(branch, "branch's id"));
        if (found) {
            LOG.warn("An operator has deleted the record of forced XA branch {}.", branch);
        }
        return found;
    }
}
