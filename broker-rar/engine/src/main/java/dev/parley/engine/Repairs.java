package dev.parley.engine;

import dev.parley.admin.BrokerRepairs;
import dev.parley.engine.store.Note;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An operator's acts, each in a transaction of its own. Thread-safe. */
record Repairs(Engine engine) implements BrokerRepairs {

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
    public UUID skip(UUID group) {
        UUID kept = engine.runAlone(statements -> statements.quarantine().skip(group));
        LOG.warn(
                "An operator has skipped the poison message of group {}. It is kept as skipped message {}.",
                group,
                kept);
        return kept;
    }

    @Override
    public UUID endDialog(UUID group, int code, String description) {
        Ending ending = Ending.withError(code, description);
        UUID kept = engine.runAlone(statements -> statements.quarantine().endDialog(group, ending));
        LOG.warn(
                "An operator has ended the poisoned dialog of group {}. Its message is kept as skipped message {}.",
                group,
                kept);
        return kept;
    }

    @Override
    public boolean discardSkipped(UUID id) {
        Refusals.given(id, "skipped message's id");
        boolean found = engine.runAlone(statements -> {
            boolean exists = statements.notes().get(Note.Kind.SKIPPED, id).isPresent();
            statements.notes().set(Note.Kind.SKIPPED, id, null);
            return exists;
        });
        if (found) {
            LOG.warn("An operator has discarded skipped message {}.", id);
        }
        return found;
    }
}
