package dev.parley.engine.repair;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.MessageKind;
import dev.parley.admin.BulkRepair;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.failure.QueueMessages;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.request.Ending;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.table.Tables;
import dev.parley.engine.transaction.Savepoints;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.work.UnitOfWork;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Takes all messages of a dialog out of their queue in one transaction, and ends their side. So no reader meets a hole.
 *
 * @param free whether its far side has ended or failed, and all its messages are chosen
 * @param target null to destroy them
 */
record DialogStep(
        QueueMessages messages,
        Addressee from,
        long count,
        long bytes,
        Set<String> types,
        boolean free,
        @Nullable MoveTarget target)
        implements RepairStep {

    private static final int MOST_MOVED = 10_000;
    private static final long MOST_BYTES_MOVED = 16 << 20;

    /** What a moved message takes in memory besides its body, roughly. */
    private static final int OVERHEAD = 1_000;

    private static final Outcome.Left IN_USE =
            new Outcome.Left(BulkRepair.Obstacle.DIALOG_OPEN, "Its dialog is in use.");

    /** Whether the side has received nothing, and has nothing left to send. */
    static boolean isUntouched(HeldDialog dialog) {
        return dialog.inbox().next() == 0 && dialog.outbox().isEmpty();
    }

    @Override
    public String service() {
        return target == null ? from.facts().service() : target.service().name();
    }

    @Override
    public String group() {
        return String.valueOf(from.group());
    }

    @Override
    public Optional<Outcome.Left> obstacle(StoreTransaction store, Catalog catalog) {
        if (!free || holdsMore(store, requireNonNull(from.group()))) {
            return Optional.of(IN_USE);
        }
        if (target != null && count > 1 && (count > MOST_MOVED || bytes > MOST_BYTES_MOVED)) {
            return Optional.of(Outcome.Left.refused(
                    "Dialog %s has %d messages of %d bytes, and a dialog is moved only up to %d messages and %d bytes. Let a program receive them."
                            .formatted(from.facts().handle(), count, bytes, MOST_MOVED, MOST_BYTES_MOVED)));
        }
        return types.stream()
                .flatMap(type -> Optional.ofNullable(target).flatMap(to -> to.refusal(catalog, type)).stream())
                .findFirst();
    }

    @Override
    public Outcome apply(Statements statements) {
        HeldMessages held = new HeldMessages(statements.unit());
        UUID handle = from.facts().handle();
        return Outcome.lock(statements.unit(), List.of(handle))
                .or(() -> held.open(handle)
                        .map(dialog -> isUntouched(dialog)
                                        && !holdsMore(statements.unit().store(), dialog.group())
                                ? take(statements, held, dialog)
                                : IN_USE))
                .orElse(Outcome.GONE);
    }

    /** Whether the group has a state or a reminder, which would go with its last dialog. */
    private boolean holdsMore(StoreTransaction store, UUID group) {
        return store.row(Tables.GROUP_STATE, group).isPresent() || messages.hasPlain(group);
    }

    private Outcome take(Statements statements, HeldMessages held, HeldDialog dialog) {
        UnitOfWork unit = statements.unit();
        // A failed dialog can still get a message from a send that overlapped the failure.
        if (!unit
                .store()
                .messages(
                        new Span(MessageBox.QUEUE, dialog.terms().handle(), count, Long.MAX_VALUE),
                        Budget.ofSmallBodies(1))
                .stream()
                .allMatch(next -> next.kind() == MessageKind.END_DIALOG)) {
            return IN_USE;
        }
        if (target != null) {
            postAll(statements, target, dialog);
        }
        held.unparkIfHeldUpBy(dialog);
        statements.end(dialog.terms().handle(), new Ending.Plain(), Removal.OPERATOR);
        return new Outcome.Done(target == null ? 0 : bytes + count * OVERHEAD);
    }

    /** If one is refused, none is posted. */
    private void postAll(Statements statements, MoveTarget to, HeldDialog dialog) {
        UnitOfWork unit = statements.unit();
        Savepoints.Mark before = statements.savepoints().mark();
        try {
            for (Message message : unit.store()
                    .messages(
                            new Span(MessageBox.QUEUE, dialog.terms().handle(), 0, count - 1),
                            new Budget(MOST_MOVED, Long.MAX_VALUE))) {
                long expiration =
                        JmsHeaders.number(Envelope.of(message.content()).headers(), JmsHeaders.EXPIRATION);
                to.post(
                        statements.sender(),
                        from,
                        message,
                        0,
                        expiration == 0 ? ConversationEndpoint.NEVER : expiration);
                dialog.consume(message);
                unit.removeAtCommit(removals -> removals.count(Removal.MOVED));
            }
        } catch (BrokerException e) {
            statements.savepoints().rollBackTo(before);
            throw e;
        } finally {
            statements.savepoints().release(before);
        }
    }
}
