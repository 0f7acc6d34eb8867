package dev.parley.amqp.client;

import dev.parley.BrokerException;
import dev.parley.amqp.limit.LockWait;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.transaction.Prefetch;
import dev.parley.engine.transaction.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;

/** Commits a connection's sends. One on a dialog needs its group's lock, which one of the connection's consumers may have. */
final class Commits {
    private final ClientContext context;
    private final Consumers consumers;
    private final LockWait lockWait;

    Commits(ClientContext context, Consumers consumers, LockWait lockWait) {
        this.lockWait = lockWait;
        this.context = context;
        this.consumers = consumers;
    }

    /** Runs statements, and commits them with what the enlisted consumers have accepted. If it throws, that is rolled back. */
    void commit(List<ConsumerFeed> enlisted, Set<UUID> dialogs, Consumer<Statements> work) {
        List<ConsumerFeed> parts = new ArrayList<>(enlisted);
        Function<Statements, Statements> asUser = context.asUser(statements -> {
            Optional<UUID> busy = dialogs.stream()
                    .filter(dialog -> !statements.tryLock(dialog))
                    .findFirst();
            if (busy.isPresent()) {
                lockWait.run(busy.get(), statements, () -> {
                    consumers.stepAside(parts);
                    work.accept(statements);
                });
            } else {
                work.accept(statements);
            }
            return statements;
        });
        try {
            lockWait.requireNotCutShort();

            for (UUID dialog : dialogs) {
                holderOf(dialog, parts).ifPresent(parts::add);
            }
            parts.forEach(part -> part.prefetch().requireIntact());
        } catch (BrokerException e) {
            rollback(enlisted, RollbackCause.of(e));
            throw e;
        }
        if (parts.isEmpty()) {
            context.broker().transactions().runAlone(asUser);
            return;
        }
        try {
            Prefetch.commit(parts.stream().map(ConsumerFeed::prefetch).toList(), asUser);
        } catch (RuntimeException | Error e) {
            parts.forEach(part -> consumers.guard(part, part::rolledBack));
            throw e;
        }
        parts.forEach(part -> consumers.guard(part, part::committed));
    }

    /** Call before a commit that may fail, so that what was accepted outside it does not fail with it. */
    void commitOutcomesOn(Set<UUID> dialogs) {
        dialogs.forEach(dialog ->
                consumers.holderOf(dialog).ifPresent(holder -> consumers.guard(holder, holder::commitOutcomes)));
    }

    void rollback(List<ConsumerFeed> enlisted, RollbackCause cause) {
        for (ConsumerFeed consumer : enlisted) {
            consumers.guard(consumer, () -> {
                try {
                    consumer.prefetch().rollback(cause);
                } finally {
                    consumer.rolledBack();
                }
            });
        }
    }

    /** The consumer that holds the dialog's group, unless it is among the parts already. */
    private Optional<ConsumerFeed> holderOf(UUID dialog, List<ConsumerFeed> parts) {
        Optional<ConsumerFeed> holder = consumers.holderOf(dialog).filter(found -> !parts.contains(found));
        if (holder.isPresent() && holder.get().isEnlisted()) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The group of dialog %s is held by an open transaction of this connection. Send in that transaction, or after it."
                            .formatted(dialog));
        }
        return holder;
    }
}
