package dev.parley.amqp.client;

import static java.util.stream.Collectors.toSet;

import dev.parley.BrokerException;
import dev.parley.engine.transaction.Savepoints;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transaction;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection's sends outside transactions. Those that have come together share a commit, and are accepted after it. */
final class Sends {
    private static final Logger LOG = LoggerFactory.getLogger(Sends.class);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private record Pending(Producer link, Producer.Send send, boolean presettled, Consumer<DeliveryState> answer) {}

    private final Commits commits;
    private List<Pending> pending = new ArrayList<>();

    /** The links that have met a full queue with a message that cannot be rejected. Their later messages wait behind it. */
    private final Set<Producer> heldUp = new HashSet<>();

    private long retryAt;

    Sends(Commits commits) {
        this.commits = commits;
    }

    void add(Producer link, Transfer transfer) {
        try {
            pending.add(new Pending(link, link.prepare(transfer.message()), transfer.presettled(), transfer.answer()));
        } catch (JMSException | BrokerException e) {
            transfer.answer().accept(Conditions.rejected(Conditions.of(e)));
        }
    }

    /** Returns the nanoseconds until it should be called again. */
    long flush() {
        long now = System.nanoTime();
        if (now - retryAt >= 0) {
            heldUp.clear();
        }
        if (heldUp.isEmpty()) {
            retryAt = now + RETRY_NANOS;
        }
        List<Pending> all = pending;
        pending = new ArrayList<>();
        for (int from = 0, to; from < all.size(); from = to) {
            Optional<UUID> dialog = all.get(from).send().dialog();
            to = from + 1;
            // A commit locks one dialog at most, so that it cannot deadlock.
            while (to < all.size() && all.get(to).send().dialog().equals(dialog)) {
                to++;
            }
            commit(all.subList(from, to), dialog);
        }
        return pending.isEmpty() ? Feed.NEVER : retryAt - now;
    }

    /** Call after the last {@link #flush}. */
    void giveUp(ClientNames client) {
        if (!pending.isEmpty()) {
            LOG.warn(
                    "{} messages are not stored, as their queue was still full when {} left. It had asked for no outcomes. Send unsettled messages, and wait until they are accepted.",
                    pending.size(),
                    client);
        }
    }

    private void commit(List<Pending> batch, Optional<UUID> dialog) {
        Map<Pending, DeliveryState> outcomes = new IdentityHashMap<>();
        try {
            commits.commit(
                    List.of(),
                    dialog.stream().collect(toSet()),
                    statements -> batch.forEach(send -> run(statements, send, outcomes)));
        } catch (BrokerException e) {
            // Neither outcome would be true, so the connection is closed with the sends in doubt.
            if (e.errorNumber() == BrokerException.OUTCOME_UNKNOWN) {
                throw e;
            }
            batch.forEach(send -> outcomes.put(send, Conditions.rejected(Conditions.of(e))));
        }
        for (Pending send : batch) {
            DeliveryState outcome = outcomes.get(send);
            if (outcome == null) {
                pending.add(send);
            } else {
                send.answer().accept(outcome);
            }
        }
    }

    private void run(Statements statements, Pending send, Map<Pending, DeliveryState> outcomes) {
        if (heldUp.contains(send.link())) {
            return;
        }
        // A topic's copies go to all of its subscriptions or to none.
        Savepoints.Mark before = statements.savepoints().mark();
        try {
            send.send().prepared().run(statements);
            outcomes.put(send, Accepted.getInstance());
        } catch (BrokerException e) {
            if (Transaction.isRolledBackBy(e)) {
                throw e;
            }
            statements.savepoints().rollBackTo(before);
            if (send.presettled() && e.errorNumber() == BrokerException.QUEUE_FULL) {
                heldUp.add(send.link());
            } else {
                outcomes.put(send, Conditions.rejected(Conditions.of(e)));
            }
        }
        statements.savepoints().release(before);
    }
}
