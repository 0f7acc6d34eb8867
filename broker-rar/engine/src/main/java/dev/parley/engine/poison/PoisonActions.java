package dev.parley.engine.poison;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.store.FailureCount;
import dev.parley.engine.work.OwnTransactions;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a queue's poison action on a message whose last attempt has just failed. Thread-safe.
 *
 * <p>Only a failure leads here, never a stored count alone. So a message is not given up untried after a change of the
 * rule or an outage, and after a crash at this point it is merely tried again.
 */
public final class PoisonActions {

    private static final Logger LOG = LoggerFactory.getLogger(PoisonActions.class);

    private final Catalogs catalogs;
    private final InstantSource clock;
    private final OwnTransactions transactions;
    private final RedeliveryDelays delays;

    /** Turns a statement into what an operator types to run it. */
    private final UnaryOperator<String> asCommand;

    /** The actions that wait for their group's lock, or for the store. Their groups are kept from readers meanwhile. */
    private final Map<FailureCount, ConsumedMessages.Source> waiting = new ConcurrentHashMap<>();

    public PoisonActions(
            Catalogs catalogs,
            InstantSource clock,
            OwnTransactions transactions,
            RedeliveryDelays delays,
            UnaryOperator<String> asCommand) {
        this.catalogs = catalogs;
        this.clock = clock;
        this.transactions = transactions;
        this.delays = delays;
        this.asCommand = asCommand;
    }

    void take(Queue queue, FailureCount failure, ConsumedMessages.Source source, RollbackCause cause) {
        if (queue.poisonHandling().action() == PoisonHandling.Action.DISABLE_QUEUE) {
            disable(queue, failure, source, cause);
        } else {
            delays.holdUntilCounted(source);
            isolate(failure, source);
        }
    }

    /** Tries the waiting actions again. Called by the sweeper. */
    void retry() {
        Map.copyOf(waiting).forEach((failure, source) -> {
            if (waiting.remove(failure) != null) {
                isolate(failure, source);
            }
        });
    }

    private void isolate(FailureCount failure, ConsumedMessages.Source source) {
        boolean done = false;
        try {
            done = transactions.call(unit -> new Quarantine(unit).isolate(failure.handle(), failure.sequence()));
        } catch (BrokerException e) {
            LOG.debug("The poison action on dialog {} is tried again later.", failure.handle(), e);
        } finally {
            if (done) {
                delays.counted(source, 0);
            } else {
                waiting.put(failure, source);
            }
        }
    }

    private void disable(Queue queue, FailureCount failure, ConsumedMessages.Source source, RollbackCause cause) {
        if (!queue.enabled() || queue.isBuiltIn()) {
            return;
        }
        catalogs.edit(draft ->
                draft.poison(queue.id(), clock.millis(), failure.handle(), failure.sequence(), failure.failures()));
        // Nothing follows the command on its line, so it can be copied. A logger may append the exception to the last
        // line.
        LOG.error(
                "Queue {} is now disabled, because {} was rolled back {} times. Nothing is lost. Mend the cause, or end"
                        + " the dialog, which destroys its unread messages. Then resume the queue with: {}\nThe last failure: {}",
                queue.name(),
                PoisonHandler.describe(failure.handle(), failure.sequence(), failure.type(), source.group()),
                failure.failures(),
                asCommand.apply(queue.enablingStatement()),
                cause.summary(),
                cause.exception());
    }
}
