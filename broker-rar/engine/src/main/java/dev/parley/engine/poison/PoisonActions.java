package dev.parley.engine.poison;

import dev.parley.BrokerException;
import dev.parley.engine.Engine;
import dev.parley.engine.ShellCommands;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.store.FailureCount;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a queue's poison action on a message whose last attempt has just failed. Thread-safe.
 *
 * <p>Only a failure leads here, never a stored count alone. So a message is not given up untried after a change of the
 * rule or an outage, and after a crash at this point it is merely tried again.
 */
final class PoisonActions {

    private static final Logger LOG = LoggerFactory.getLogger(PoisonActions.class);

    private final Engine engine;
    private final RedeliveryDelays delays;

    /** The actions that wait for their group's lock, or for the store. Their groups are held back meanwhile. */
    private final Map<FailureCount, ConsumedMessages.Source> waiting = new ConcurrentHashMap<>();

    PoisonActions(Engine engine, RedeliveryDelays delays) {
        this.engine = engine;
        this.delays = delays;
    }

    void take(Queue queue, FailureCount charge, ConsumedMessages.Source source, RollbackCause cause) {
        if (queue.poisonHandling().action() == PoisonHandling.Action.DISABLE_QUEUE) {
            disable(queue, charge, source, cause);
        } else {
            delays.holdUntilCounted(source);
            isolate(charge, source);
        }
    }

    /** For the sweeper. */
    void retry() {
        Map.copyOf(waiting).forEach((charge, source) -> {
            if (waiting.remove(charge) != null) {
                isolate(charge, source);
            }
        });
    }

    private void isolate(FailureCount charge, ConsumedMessages.Source source) {
        boolean done = false;
        try {
            done = engine.runAlone(statements -> statements.quarantine().isolate(charge.handle(), charge.sequence()));
        } catch (BrokerException e) {
            LOG.debug("The poison action on dialog {} is tried again later.", charge.handle(), e);
        } finally {
            if (done) {
                delays.counted(source, 0);
            } else {
                waiting.put(charge, source);
            }
        }
    }

    private void disable(Queue queue, FailureCount charge, ConsumedMessages.Source source, RollbackCause cause) {
        if (!queue.enabled() || queue.isBuiltIn()) {
            return;
        }
        engine.catalogs()
                .edit(draft ->
                        draft.poison(queue.id(), engine.now(), charge.handle(), charge.sequence(), charge.failures()));
        // The command ends its line, since a logger may append the exception to the last one.
        LOG.error(
                "Queue {} is now disabled, because {} was rolled back {} times. Nothing is lost. Mend the cause or end"
                        + " the dialog, then resume the queue with: {}\nThe last failure: {}",
                queue.name(),
                PoisonHandler.describe(charge.handle(), charge.sequence(), charge.type(), source.group()),
                charge.failures(),
                ShellCommands.running(BrokerErrors.enabling(queue), engine.store()),
                cause.reason(),
                cause.exception());
    }
}
