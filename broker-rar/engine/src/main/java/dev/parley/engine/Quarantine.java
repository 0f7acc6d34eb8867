package dev.parley.engine;

import dev.parley.DialogError;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.PoisonHandling;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Note;
import dev.parley.engine.store.Span;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** PARK, END_DIALOG and DEAD_LETTER: takes a poison message out of the readers' way, and an operator's ways on. */
final class Quarantine {

    private static final Logger LOG = LoggerFactory.getLogger(Quarantine.class);
    private static final int POISONED = -40010;

    private final Engine engine;
    private final Holdings holdings;

    Quarantine(Engine engine, Holdings holdings) {
        this.engine = engine;
        this.holdings = holdings;
    }

    /** Does nothing unless the message is still its dialog's next. Returns false if its group is locked. */
    boolean isolate(UUID handle, long sequence) {
        if (holdings.tryDialog(handle) != null) {
            return false;
        }
        holdings.held(handle).stream()
                .flatMap(
                        dialog -> new GroupReader(holdings, Set.of(), Budget.of(1), engine.now()).read(dialog).stream())
                .filter(next -> next.message().sequence() == sequence && hasFailed(next.message()))
                .forEach(poison -> isolate(
                        engine.catalogs()
                                .current()
                                .queueOf(poison.dialog().terms().service()),
                        poison));
        return true;
    }

    void retry(UUID group) {
        release(group);
    }

    UUID skip(UUID group, UUID message) {
        return keep(find(release(group), message), false);
    }

    UUID endDialog(UUID group, UUID message, Ending ending) {
        Pick poison = find(release(group), message);
        return end(poison, ending, false);
    }

    private void isolate(Queue queue, Pick poison) {
        HeldDialog dialog = poison.dialog();
        Message message = poison.message();
        String subject = Poison.describe(
                dialog.terms().handle(), message.sequence(), message.label().type(), dialog.group());
        // The action may have been changed while it waited for the lock.
        if (Set.of(PoisonHandling.Action.PARK, PoisonHandling.Action.DISABLE_QUEUE)
                .contains(queue.poisonHandling().action())) {
            holdings.notes().park(dialog.group(), Parking.of(poison, engine).encode());
            LOG.error(
                    "On queue {}, {} was rolled back {} times, so its group is now parked. Nothing is lost, and other groups go on."
                            + " Mend the cause, then retry the group, skip the message or end the dialog. The last failure: {}",
                    queue.name(),
                    subject,
                    message.failures().count(),
                    message.failures().lastCause());
        } else {
            boolean deadLetter = queue.poisonHandling().action() == PoisonHandling.Action.DEAD_LETTER;
            end(
                    poison,
                    new Ending.WithError(new DialogError(
                            POISONED,
                            "Message %d ('%s') could not be processed in %d attempts."
                                    .formatted(
                                            message.sequence(),
                                            message.label().type(),
                                            message.failures().count()))),
                    deadLetter);
            LOG.error(
                    "On queue {}, {} was rolled back {} times, so its dialog, if it has one, is now ended. It and the unread messages behind it are kept {}. The last failure: {}",
                    queue.name(),
                    subject,
                    message.failures().count(),
                    deadLetter
                            ? "in " + PoisonHandling.DEAD_LETTERS + ", or else as skipped messages"
                            : "as skipped messages",
                    message.failures().lastCause());
        }
        holdings.groupOf(dialog).head(null);
    }

    private UUID end(Pick poison, Ending ending, boolean deadLetter) {
        UUID id = keep(poison, deadLetter);
        String cause = "Message %d of its dialog failed: %s"
                .formatted(
                        poison.message().sequence(),
                        Blame.rootCauseIn(poison.message().failures()));
        poison.dialog().endKeepingMessages(ending, new SetAsideCause(SetAsideReason.UNREAD, cause, deadLetter));
        return id;
    }

    private Parking release(UUID group) {
        holdings.group(Refusals.given(group, "conversation group id"));
        Content reason = holdings.notes()
                .get(Note.Kind.PARKED, group)
                .orElseThrow(() -> Refusals.invalid(
                        "Conversation group " + group + " is not parked. List those that are with parkedGroups()."));
        holdings.notes().unpark(group);
        return Parking.decode(group, reason);
    }

    private Pick find(Parking parking, UUID message) {
        if (!parking.messageId().equals(Refusals.given(message, "parked message's id"))) {
            throw Refusals.invalid(
                    "Conversation group %s is parked for message %s, and not for %s, which somebody may have dealt with. Nothing is changed. Look at the parked group again."
                            .formatted(parking.id(), parking.messageId(), message));
        }
        HeldDialog dialog = holdings.find(parking.dialog())
                .filter(found -> !found.isEnded())
                .orElse(null);
        Span span = new Span(Box.QUEUE, parking.dialog(), parking.sequenceNumber(), parking.sequenceNumber());
        List<Message> found = dialog == null ? List.of() : holdings.store().messages(span, Budget.of(1));
        if (dialog == null || found.stream().noneMatch(Quarantine::hasFailed)) {
            throw Refusals.invalid(
                    "The message that parked group " + parking.id() + " has gone meanwhile. Retry the group instead.");
        }
        return new Pick(dialog, found.get(0));
    }

    /** The number alone does not name the poison message, as a new Timer takes that of the last. */
    private static boolean hasFailed(Message message) {
        return message.failures().count() > 0;
    }

    private UUID keep(Pick poison, boolean deadLetter) {
        Endpoint.Terms terms = poison.dialog().terms();
        Message message = poison.message();
        SetAsideCause cause =
                new SetAsideCause(SetAsideReason.POISON, Blame.rootCauseIn(message.failures()), deadLetter);
        Skipped kept = new Skipped(
                engine.newId(),
                DialogFacts.of(terms, engine.catalogs().current()),
                message,
                engine.now(),
                cause.reason(),
                cause.text());
        poison.dialog().consume(message);
        holdings.removals().add(removals -> removals.setAside(kept, terms.priority(), deadLetter));
        return kept.id();
    }
}
