package dev.parley.amqp.client;

import static java.util.stream.Collectors.toSet;

import dev.parley.BrokerException;
import dev.parley.amqp.limit.ByteBudget;
import dev.parley.engine.transaction.Savepoints;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transaction;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection's sends outside transactions. Those that have come together share a commit, and are accepted after it. */
final class Sends {
    private static final Logger LOG = LoggerFactory.getLogger(Sends.class);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private record Pending(
            Producer link,
            Producer.Send send,
            int bytes,
            boolean presettled,
            Consumer<DeliveryState> answer,
            Runnable readOn) {}

    private final Commits commits;
    private List<Pending> pending = new ArrayList<>();

    /** The links that have met a full queue with a message that cannot be rejected. Their later messages wait behind it. */
    private final Set<Producer> heldUp = new HashSet<>();

    private long retryAt;

    /** The messages that wait for room. They are counted here, so that the connection is still read meanwhile. */
    private final Set<Pending> held = Collections.newSetFromMap(new IdentityHashMap<>());

    private final ByteBudget.Account memory;

    Sends(Commits commits, ByteBudget budget) {
        this.commits = commits;
        memory = budget.new Account(() -> {});
    }

    void add(Producer link, Transfer transfer) {
        try {
            pending.add(new Pending(
                    link,
                    link.prepare(transfer.message()),
                    transfer.message().length,
                    transfer.presettled(),
                    transfer.answer(),
                    transfer.readOn()));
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

    /** Call after the last {@link #flush}. Returns the refusal of the messages that still wait. */
    Optional<ErrorCondition> giveUp(ClientNames client) {
        memory.close();
        if (pending.isEmpty()) {
            return Optional.empty();
        }
        String why =
                "%d presettled messages of %s are not stored, as their queue was still full when it left. Send them unsettled, and wait until they are accepted."
                        .formatted(pending.size(), client);
        LOG.warn(why);
        return Optional.of(Conditions.of(AmqpError.RESOURCE_LIMIT_EXCEEDED, why));
    }

    private void commit(List<Pending> batch, Optional<UUID> dialog) {
        IdentityHashMap<Pending, DeliveryState> outcomes = new IdentityHashMap<>();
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
                hold(send);
            } else {
                memory.add(held.remove(send) ? -send.bytes() : 0);
                send.answer().accept(outcome);
            }
        }
    }

    /** Without memory for it, the connection is not read until the queue has room. */
    private void hold(Pending send) {
        pending.add(send);
        if (!held.contains(send) && memory.tryAdd(send.bytes())) {
            held.add(send);
            send.readOn().run();
        }
    }

    private void run(Statements statements, Pending send, IdentityHashMap<Pending, DeliveryState> outcomes) {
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
