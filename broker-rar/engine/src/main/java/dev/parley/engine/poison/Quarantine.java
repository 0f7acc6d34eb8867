package dev.parley.engine.poison;

import dev.parley.DialogError;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.engine.request.Ending;
import dev.parley.engine.store.Budget;
import dev.parley.engine.table.ParkedGroupRow;
import dev.parley.engine.table.Tables;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.GroupReader;
import dev.parley.engine.work.UnitOfWork;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out PARK, END_DIALOG and DEAD_LETTER, and an operator's retry, skip or end of a parked group. */
public final class Quarantine {

    private static final Logger LOG = LoggerFactory.getLogger(Quarantine.class);

    private final UnitOfWork unit;

    public Quarantine(UnitOfWork unit) {

        this.unit = unit;
    }

    /** Takes the poison action, if the message is still its dialog's next. Returns false if its group is locked. */
    boolean isolate(UUID handle, long sequence) {
        if (unit.tryDialog(handle) != null) {
            return false;
        }
        unit.held(handle).stream()
                .flatMap(dialog -> new GroupReader(unit, Set.of(), Budget.of(1)).read(dialog).stream())
                .filter(next -> next.message().sequence() == sequence && hasFailed(next.message()))
                .forEach(poison ->
                        isolate(unit.catalog().queueOf(poison.dialog().terms().service()), poison));
        return true;
    }

    public void retry(UUID group) {
        release(group);
    }

    public UUID skip(UUID group, UUID message) {
        return keep(find(release(group), message), false);
    }

    public UUID endDialog(UUID group, UUID message, Ending ending) {
        Candidate poison = find(release(group), message);
        return end(poison, ending, false);
    }

    private void isolate(Queue queue, Candidate poison) {
        HeldDialog dialog = poison.dialog();
        Message message = poison.message();
        String subject = PoisonHandler.describe(
                dialog.terms().handle(), message.sequence(), message.label().type(), dialog.group());
        // DISABLE_QUEUE parks too: the queue may have been altered to it while this action waited for the lock.
        if (Set.of(PoisonHandling.Action.PARK, PoisonHandling.Action.DISABLE_QUEUE)
                .contains(queue.poisonHandling().action())) {
            unit.rows()
                    .park(new ParkedGroupRow(
                            dialog.group(),
                            unit.catalog().nameOf(dialog.terms().service()),
                            dialog.terms().handle(),
                            message.sequence(),
                            message.label().type(),
                            unit.now(),
                            String.valueOf(message.failures().lastCause())));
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
                            -ErrorNumber.POISON_MESSAGE,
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
        unit.groupOf(dialog).head(null);
    }

    private UUID end(Candidate poison, Ending ending, boolean deadLetter) {
        UUID id = keep(poison, deadLetter);
        // The later messages get the same cause, so that a replay of that cause takes the whole dialog.
        String cause = poison.message().failures().rootCause();
        poison.dialog().endKeepingMessages(ending, new SetAsideCause(SetAsideReason.UNREAD, cause, deadLetter));
        return id;
    }

    private Parking release(UUID group) {
        unit.group(ArgumentChecks.given(group, "conversation group id"));
        ParkedGroupRow parked = unit.rows()
                .get(Tables.PARKED_GROUP, group)
                .orElseThrow(() -> ArgumentChecks.invalid(
                        "Conversation group " + group + " is not parked. List those that are with parkedGroups()."));
        unit.rows().unpark(group);
        return new Parking(parked);
    }

    private Candidate find(Parking parking, UUID message) {
        if (!parking.messageId().equals(ArgumentChecks.given(message, "parked message's id"))) {
            throw ArgumentChecks.invalid(
                    "Conversation group %s is parked for message %s, and not for %s, which somebody may have dealt with. Nothing is changed. Look at the parked group again."
                            .formatted(parking.id(), parking.messageId(), message));
        }
        HeldDialog dialog =
                unit.find(parking.dialog()).filter(found -> !found.isEnded()).orElse(null);
        Span span = new Span(MessageBox.QUEUE, parking.dialog(), parking.sequenceNumber(), parking.sequenceNumber());
        List<Message> found = dialog == null ? List.of() : unit.store().messages(span, Budget.of(1));
        if (dialog == null || found.stream().noneMatch(Quarantine::hasFailed)) {
            throw ArgumentChecks.invalid(
                    "The message that parked group " + parking.id() + " has gone meanwhile. Retry the group instead.");
        }
        return new Candidate(dialog, found.get(0));
    }

    /**
     * The sequence number alone does not identify the poison message, as a new Timer has the same number as the last.
     */
    private static boolean hasFailed(Message message) {
        return message.failures().count() > 0;
    }

    private UUID keep(Candidate poison, boolean deadLetter) {
        ConversationEndpoint.Terms terms = poison.dialog().terms();
        Message message = poison.message();
        SetAsideCause cause =
                new SetAsideCause(SetAsideReason.POISON, message.failures().rootCause(), deadLetter);
        SetAsideMessage kept = new SetAsideMessage(
                unit.newSetAsideId(),
                Addressee.of(terms, poison.dialog().group(), unit.catalog()),
                message,
                unit.now(),
                cause.reason(),
                cause.text());
        poison.dialog().consume(message);
        unit.removeAtCommit(removals -> removals.setAside(kept, deadLetter));
        return kept.id();
    }
}
