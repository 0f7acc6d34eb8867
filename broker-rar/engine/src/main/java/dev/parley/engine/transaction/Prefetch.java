package dev.parley.engine.transaction;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.parley.BrokerException;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Span;
import dev.parley.engine.poison.AcquiredMessages;
import dev.parley.engine.poison.AcquiredMessages.Acquired;
import dev.parley.engine.poison.Redelivery;
import dev.parley.engine.poison.RollbackCause;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a remote consumer has been sent ahead of their outcomes, and the transaction that holds their groups.
 * For one thread at a time.
 *
 * <p>A {@link Statements#take} in it only acquires a message, which is then accepted, released or failed. A commit frees
 * every lock, so the messages that still have no outcome are kept from other readers until a new transaction has them.
 */
public final class Prefetch {

    private final Transactions transactions;
    private final Redelivery redelivery;
    private final String client;

    private @Nullable Transaction transaction;
    private @Nullable BrokerException loss;

    private final List<Acquired> accepted = new ArrayList<>();
    private final Map<RollbackCause, List<Acquired>> failed = new LinkedHashMap<>();

    /** The acquired messages that the consumer is done with, and that go back to their queues. */
    private final Set<Span> returned = new HashSet<>();

    Prefetch(Transactions transactions, Redelivery redelivery, String client) {
        this.transactions = transactions;
        this.redelivery = redelivery;
        this.client = client;
    }

    /** Runs statements in the transaction. It ends at once if that leaves it with no message. */
    public <T> T run(Function<Statements, T> work) {
        boolean hadMessages = isOpen();
        Transaction open = begin();
        try {
            return open.run(work);
        } catch (BrokerException e) {
            loss = hadMessages && open.isRolledBack() ? e : loss;
            throw e;
        } finally {
            if (open.isRolledBack()) {
                forget();
            } else if (open.consumed().acquired().isEmpty() && !hasOutcomes()) {
                forget();
                open.commit();
            } else {
                open.awaitClient(client);
            }
        }
    }

    /** Whether it has a transaction, which on PostgreSQL takes a connection. */
    public boolean isOpen() {
        return transaction != null;
    }

    /** Throws if the consumer's messages have gone back to their queue without its asking, as after an operator's rollback. */
    public void requireIntact() {
        if (loss != null) {
            throw loss;
        }
        if (transaction != null && transaction.isRolledBack()) {
            run(Function.identity());
        }
    }

    /** Whether a commit would change anything. */
    public boolean hasOutcomes() {
        return hasReturns() || (transaction != null && transaction.consumed().count() > 0);
    }

    /** Whether a commit would put a message back. */
    public boolean hasReturns() {
        return !returned.isEmpty();
    }

    /** Whether it has locked a group in which further messages can arrive. */
    public boolean holdsOrderedGroups() {
        return transaction != null && transaction.holdsOrderedGroups();
    }

    public boolean holds(Span message) {
        return find(message).isPresent();
    }

    /** Whether the message is held, and has a group in which others may wait behind it. */
    public boolean holdsUpOthers(Span message) {
        return find(message).filter(held -> !Handles.isPlain(held.group())).isPresent();
    }

    /** Has the commit consume a message, and frees its group's next message for this consumer. Returns false unless it is held. */
    public boolean accept(Span message) {
        Optional<Acquired> held = find(message);
        held.ifPresent(accepted::add);
        return held.isPresent() && run(statements -> statements.receiver().accept(message));
    }

    /** Has the commit put a message back as if it had not been delivered. */
    public void release(Span message) {
        if (holds(message)) {
            returned.add(message);
            requireNonNull(transaction).consumed().acquired().uncount(message);
        }
    }

    /** Has the commit put a message back, and count a delivery but no failure. */
    public void abandon(Span message) {
        if (holds(message)) {
            returned.add(message);
        }
    }

    /** Has the commit put a message back, and count a failed attempt. */
    public void fail(Span message, RollbackCause cause) {
        find(message)
                .ifPresent(held -> failed.computeIfAbsent(cause, first -> new ArrayList<>())
                        .add(held));
        release(message);
    }

    public void commit() {
        if (isOpen()) {
            commit(List.of(this), Function.identity());
        }
    }

    /**
     * Commits the outcomes of several consumers together with further statements. If that fails, it is as after
     * {@link #rollback}.
     */
    public static void commit(List<Prefetch> parts, Function<Statements, ?> work) {
        List<Prefetch> others = parts.subList(1, parts.size());
        List<Acquired> joining =
                others.stream().flatMap(other -> other.accepted.stream()).toList();
        Transaction own = parts.get(0).begin();
        Runnable joined = parts.get(0).redelivery.keepForConsumer(joining);
        List<Handover> handovers =
                parts.stream().map(part -> part.new Handover()).toList();
        boolean committed = false;
        try {
            handovers
                    .subList(1, parts.size())
                    .forEach(other -> other.rollback(RollbackCause.excused("Its messages commit with others.")));
            own.run(statements -> {
                joining.forEach(message -> acceptAgain(statements, message));
                return work.apply(statements);
            });
            own.commit();
            committed = true;
        } catch (RuntimeException | Error e) {
            own.rollback(RollbackCause.of(e));
            throw e;
        } finally {
            joined.run();
            for (Handover handover : handovers) {
                handover.finish(committed);
            }
        }
    }

    /** Puts the accepted messages back. The consumer also loses the later messages of their groups, which must not go first. */
    public void rollback(RollbackCause cause) {
        Handover handover = new Handover();
        try {
            handover.rollback(cause);
        } finally {
            handover.finish(false);
        }
    }

    /** Frees every lock, and puts every message back. */
    public void drop(RollbackCause cause) {
        Optional.ofNullable(transaction).ifPresent(open -> open.rollback(cause));
        forget();
    }

    private static void acceptAgain(Statements statements, Acquired message) {
        if (statements.receiver().acquireAgain(List.of(message)).isEmpty()) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "A message of group %s has left its queue since it was received. Repeat the transaction."
                            .formatted(message.group()));
        }
        statements.receiver().accept(message.span());
    }

    private Optional<Acquired> find(Span message) {
        return transaction == null || returned.contains(message)
                ? Optional.empty()
                : transaction.consumed().acquired().find(message);
    }

    private Transaction begin() {
        if (transaction == null) {
            transaction = transactions.begin();
            transaction.run(statements -> {
                statements.receiver().acquireOnly();
                return statements;
            });
        }
        return transaction;
    }

    private void forget() {
        transaction = null;
        accepted.clear();
        failed.clear();
        returned.clear();
    }

    /** The step from one transaction to the next. */
    private final class Handover {

        private final @Nullable Transaction ending = transaction;
        private final List<Acquired> unsettled = new ArrayList<>();
        private final Map<RollbackCause, List<Acquired>> failures = new LinkedHashMap<>(failed);
        private final Set<UUID> acceptedGroups =
                accepted.stream().map(Acquired::group).collect(toSet());
        private final Runnable endKeeping;

        Handover() {
            if (ending != null) {
                AcquiredMessages acquired = ending.consumed().acquired();
                acquired.all().stream()
                        .filter(message -> !returned.contains(message.span()))
                        .forEach(unsettled::add);
                unsettled.forEach(message -> acquired.uncount(message.span()));
            }
            List<Acquired> kept = new ArrayList<>(unsettled);
            failures.values().forEach(kept::addAll);
            endKeeping = redelivery.keepForConsumer(kept);
            forget();
        }

        void rollback(RollbackCause cause) {
            Optional.ofNullable(ending).ifPresent(open -> open.rollback(cause));
        }

        /** A failure here must not hide the commit's outcome. It is left for {@link #requireIntact}. */
        void finish(boolean committed) {
            unsettled.removeIf(message -> !committed && acceptedGroups.contains(message.group()));
            try {
                failures.forEach(this::countFailure);
                if (!unsettled.isEmpty()) {
                    run(statements -> statements.receiver().acquireAgain(unsettled));
                }
            } catch (BrokerException e) {
                loss = e;
                drop(RollbackCause.excused(e));
            } finally {
                endKeeping.run();
            }
        }

        /** A failure is counted by a rollback, as for any other consumer. */
        private void countFailure(RollbackCause cause, List<Acquired> messages) {
            Transaction failing = transactions.begin();
            try {
                failing.run(statements -> statements.receiver().acquireAgain(messages).stream()
                        .map(Acquired::span)
                        .map(statements.receiver()::accept)
                        .toList());
            } finally {
                failing.rollback(cause);
            }
        }
    }
}
