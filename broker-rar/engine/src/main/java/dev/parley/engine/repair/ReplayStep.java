package dev.parley.engine.repair;

import static java.util.Objects.requireNonNullElse;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.admin.BulkRepair;
import dev.parley.admin.FailedMessage;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.failure.FailureReader;
import dev.parley.engine.message.Delays;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Removal;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.work.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Sends a dead letter or a skipped message back to its service.
 *
 * @param correction makes the message that is sent from the one that was kept
 */
record ReplayStep(
        FailedMessage.Place place, SetAsideMessage listed, long size, boolean oneWay, UnaryOperator<Message> correction)
        implements RepairStep {

    private static final Outcome.Left OVER = new Outcome.Left(
            BulkRepair.Obstacle.DIALOG_OVER,
            "Its dialog is over, or leads to another broker. Send it one-way instead.");

    @Override
    public String service() {
        return listed.service();
    }

    @Override
    public @Nullable String group() {
        return listed.kind() == MessageKind.APPLICATION ? OneWay.groupOf(listed.addressee(), listed.message()) : null;
    }

    @Override
    public Optional<Outcome.Left> obstacle(StoreTransaction store, Catalog catalog) {
        if (listed.kind() != MessageKind.APPLICATION && listed.kind() != MessageKind.REMINDER) {
            return Optional.of(Outcome.Left.refused(
                    "It is the broker's own " + listed.kind() + " message, which cannot be sent again. Discard it."));
        }
        if (service().isEmpty()) {
            return Optional.of(
                    Outcome.Left.refused("An application sent it to DLQ, so it has no origin. Move it to a service."));
        }
        if (FailureReader.idOf(catalog, service()).isEmpty()) {
            return Optional.of(Outcome.Left.refused("This broker has no service or subscription '" + service()
                    + "'. Create it, or discard the message."));
        }
        return listed.facts().isPlain() || oneWay || isConversing(store) ? Optional.empty() : Optional.of(OVER);
    }

    @Override
    public Outcome apply(Statements statements) {
        UnitOfWork unit = statements.unit();
        boolean conversing = !listed.facts().isPlain() && isConversing(unit.store());
        // The receiving side is locked too, so that it cannot end between the check and the commit.
        Optional<Outcome> busy = Outcome.lock(unit, HeldMessages.locksOf(place, listed.id()))
                .or(() -> Outcome.lock(unit, conversing ? sides() : List.of()));
        if (busy.isPresent()) {
            return busy.get();
        }
        HeldMessages held = new HeldMessages(unit);
        Optional<SetAsideMessage> kept = held.read(place, listed.id());
        if (kept.isEmpty()) {
            return Outcome.GONE;
        }
        // Its time to live may have run out meanwhile, which would destroy it at once.
        Outcome outcome = send(
                statements, OneWay.without(correction.apply(kept.get().message()), JmsHeaders.EXPIRATION), conversing);
        if (outcome instanceof Outcome.Done) {
            held.take(place, listed.id(), Removal.REPLAYED);
        }
        return outcome;
    }

    private Outcome send(Statements statements, Message message, boolean conversing) {
        if (message.kind() == MessageKind.REMINDER) {
            return remind(statements.unit(), message);
        }
        if (conversing && sides().stream().allMatch(side -> statements.stateOf(side) == DialogState.CONVERSING)) {
            statements.sender().sendAgain(Handles.opposite(listed.dialog()), message);
            return Outcome.DONE;
        }
        return listed.facts().isPlain() || oneWay ? post(statements, message) : OVER;
    }

    private Outcome post(Statements statements, Message message) {
        Catalog catalog = statements.unit().catalog();
        int service = FailureReader.idOf(catalog, service())
                .orElseThrow(() -> ArgumentChecks.invalid("Service '" + service() + "' has just been dropped."));
        String group = group();
        // A message that had not left its dialog's transmission queue may still have a delay.
        PlainSend send = new PlainSend(
                service,
                listed.farService(),
                group,
                listed.addressee().priority(),
                Delays.notBefore(message),
                ConversationEndpoint.NEVER);
        Message posted = OneWay.inGroup(message.with(Delays.released(message.content())), group);
        if (listed.reason() == SetAsideReason.UNDELIVERED) {
            statements.sender().postChecked(send, posted);
        } else {
            statements.sender().postAgain(send, posted);
        }
        return Outcome.DONE;
    }

    private Outcome remind(UnitOfWork unit, Message reminder) {
        UUID id = requireNonNullElse(listed.addressee().group(), listed.dialog());
        Optional<HeldGroup> group = unit.group(id, Duration.ZERO);
        if (group.isEmpty()) {
            return new Outcome.Busy(id);
        }
        Integer service = group.get().service();
        String name = SystemMessages.nameOfReminder(reminder).orElseThrow();
        UUID handle = Handles.ofReminder(id, name);
        if (service == null
                || unit.posts().hasReminder(handle)
                || unit.store().peek(handle).isPresent()) {
            return Outcome.Left.refused("It is the reminder '%s' of group %s, which has %s. Discard it."
                    .formatted(name, id, service == null ? "gone" : "a newer one"));
        }
        PlainMessage plain = new PlainMessage(
                handle,
                id,
                service,
                "",
                listed.addressee().priority(),
                unit.now(),
                ConversationEndpoint.NEVER,
                unit.catalog().reviews().forPlainMessages());
        unit.posts()
                .addReminder(new Changes.Post(plain, new Message(0, reminder.label(), reminder.content(), unit.now())));
        return Outcome.DONE;
    }

    private List<UUID> sides() {
        return List.of(listed.dialog(), Handles.opposite(listed.dialog()));
    }

    private boolean isConversing(StoreTransaction store) {
        return sides().stream()
                .allMatch(side -> store.peek(side)
                        .filter(stored -> !RemoteEndpoint.is(stored)
                                && HeldDialog.loaded(stored).state() == DialogState.CONVERSING)
                        .isPresent());
    }
}
