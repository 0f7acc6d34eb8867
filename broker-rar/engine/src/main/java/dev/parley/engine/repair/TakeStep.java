package dev.parley.engine.repair;

import static java.util.Objects.requireNonNull;

import dev.parley.MessageKind;
import dev.parley.admin.BulkRepair;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Removal;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.DeadLetter;
import dev.parley.engine.request.Ending;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.work.DialogCloser;
import dev.parley.engine.work.UnitOfWork;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Takes a waiting message out of its queue, and posts or destroys it. A dialog's side is ended with its last message.
 *
 * @param free false if taking the message would leave a hole in its dialog
 * @param target null to destroy it
 */
record TakeStep(
        StoreViews.Placed listed,
        Addressee from,
        boolean free,
        @Nullable Service target) implements RepairStep {

    private static final Outcome.Left OPEN = new Outcome.Left(BulkRepair.Obstacle.DIALOG_OPEN, "Its dialog is open.");

    /** Whether the far side can send no more, and ending this side would lose nothing that it has sent. */
    static boolean canEnd(HeldDialog dialog) {
        return !dialog.isFlowing() && dialog.outbox().isEmpty();
    }

    @Override
    public String service() {
        return target == null ? from.facts().service() : target.name();
    }

    @Override
    public @Nullable String group() {
        return OneWay.groupOf(from, listed.message());
    }

    @Override
    public long size() {
        return target == null && from.facts().isPlain() ? 0 : listed.size();
    }

    @Override
    public Optional<Outcome.Left> obstacle(StoreTransaction store, Catalog catalog) {
        if (!free) {
            return Optional.of(OPEN);
        }
        if (target == null || isToDeadLetters()) {
            return Optional.empty();
        }
        return catalog.messageTypes()
                .find(listed.message().label().type())
                .filter(type -> !catalog.acceptsPlain(target.id(), type))
                .map(type ->
                        Outcome.Left.refused(String.valueOf(BrokerErrors.plainNotAccepted(catalog, target.id(), type)
                                .getMessage())));
    }

    @Override
    public Outcome apply(Statements statements) {
        HeldMessages held = new HeldMessages(statements.unit());
        UUID handle = from.facts().handle();
        return Outcome.lock(statements.unit(), List.of(handle))
                .or(() -> held.open(handle)
                        .map(dialog -> from.facts().isPlain()
                                ? takePlain(statements, held, dialog)
                                : takeFromDialog(statements, held, dialog)))
                .orElse(Outcome.GONE);
    }

    private Outcome takePlain(Statements statements, HeldMessages held, HeldDialog dialog) {
        if (target != null) {
            PlainMessage plain = requireNonNull(requireNonNull(dialog.stored()).plain());
            post(
                    statements,
                    held.read(dialog, 0),
                    plain.box() == MessageBox.DELAYED ? plain.deliverAt() : 0,
                    plain.expiresAt());
        }
        held.takePlain(dialog, reason());
        return Outcome.DONE;
    }

    private Outcome takeFromDialog(Statements statements, HeldMessages held, HeldDialog dialog) {
        long sequence = listed.message().sequence();
        if (dialog.inbox().hasConsumed(sequence)) {
            return Outcome.GONE;
        }
        if (sequence != dialog.inbox().next() || !canEnd(dialog)) {
            return OPEN;
        }
        Message message = held.read(dialog, sequence);
        if (target != null) {
            long expiration = JmsHeaders.number(Envelope.of(message.content()).headers(), JmsHeaders.EXPIRATION);
            post(statements, message, 0, expiration == 0 ? ConversationEndpoint.NEVER : expiration);
        }
        UnitOfWork unit = statements.unit();
        held.unparkIfHeldUpBy(dialog, sequence);
        dialog.consume(message);
        unit.removeAtCommit(removals -> removals.count(reason()));
        if (unit.store().messages(dialog.inbox().unread(), Budget.ofSmallBodies(1)).stream()
                .noneMatch(next -> next.kind() == MessageKind.APPLICATION)) {
            statements.endKeepingMessages(dialog.terms().handle(), new Ending.Plain(), DialogCloser.BY_OPERATOR);
        }
        return Outcome.DONE;
    }

    private void post(Statements statements, Message stored, long dueAt, long expiresAt) {
        String group = group();
        int service = requireNonNull(target).id();
        Message message = OneWay.inGroup(OneWay.without(stored, JmsHeaders.DESTINATION), group);
        if (isToDeadLetters()) {
            // With its service as the origin, a replay takes it back.
            boolean wasDeadLetter = from.facts().service().equals(PoisonHandling.DEAD_LETTERS);
            PlainSend send = new PlainSend(
                    service,
                    wasDeadLetter ? from.facts().farService() : from.facts().service(),
                    group,
                    from.priority(),
                    dueAt,
                    expiresAt);
            statements
                    .sender()
                    .postAgain(send, wasDeadLetter ? message : message.with(DeadLetter.original(message.content())));
        } else {
            statements
                    .sender()
                    .postChecked(
                            new PlainSend(service, from.facts().farService(), group, from.priority(), dueAt, expiresAt),
                            message);
        }
    }

    private boolean isToDeadLetters() {
        return target != null && target.name().equals(PoisonHandling.DEAD_LETTERS);
    }

    private Removal reason() {
        return target == null ? Removal.OPERATOR : Removal.MOVED;
    }
}
