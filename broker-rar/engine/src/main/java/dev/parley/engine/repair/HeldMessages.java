package dev.parley.engine.repair;

import static java.util.Objects.requireNonNull;

import dev.parley.admin.FailedMessage;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.removal.DeadLetter;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.engine.request.Ending;
import dev.parley.engine.store.Budget;
import dev.parley.engine.table.Tables;
import dev.parley.engine.work.UnitOfWork;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Reads and takes the messages of locked groups, for a repair. */
record HeldMessages(UnitOfWork unit) {

    /** Empty if the dialog or plain message has gone, or was ended. Call it after the lock has been taken. */
    Optional<HeldDialog> open(UUID handle) {
        return unit.held(handle).filter(dialog -> !dialog.isEnded());
    }

    Message read(HeldDialog dialog, long sequence) {
        PlainMessage plain = requireNonNull(dialog.stored()).plain();
        Span place = new Span(
                plain == null ? MessageBox.QUEUE : plain.box(), dialog.terms().handle(), sequence, sequence);
        return unit.store().messages(place, Budget.of(1)).get(0);
    }

    void takePlain(HeldDialog plain, Removal reason) {
        unparkIfHeldUpBy(plain);
        plain.end(new Ending.Plain(), reason);
    }

    /** A dead letter, with its body, or a skipped message. Empty if it has gone. */
    Optional<SetAsideMessage> read(FailedMessage.Place place, UUID id) {
        return place == FailedMessage.Place.SKIPPED
                ? unit.store().row(Tables.SET_ASIDE, id).map(SetAsideMessage::of)
                : open(id).map(letter -> DeadLetter.read(
                        requireNonNull(requireNonNull(letter.stored()).plain()), read(letter, 0)));
    }

    /** Removes a dead letter or a skipped message that is known to be there. */
    void take(FailedMessage.Place place, UUID id, Removal reason) {
        if (place == FailedMessage.Place.SKIPPED) {
            unit.removeAtCommit(removals -> removals.removeSkipped(id, reason));
        } else {
            takePlain(open(id).orElseThrow(), reason);
        }
    }

    /** The handles to lock before a dead letter or a skipped message is read. The operators' lock covers a skipped one. */
    static List<UUID> locksOf(FailedMessage.Place place, UUID id) {
        return place == FailedMessage.Place.SKIPPED ? List.of() : List.of(id);
    }

    void unparkIfHeldUpBy(HeldDialog dialog) {
        if (requireNonNull(dialog.stored()).parked()) {
            unit.rows()
                    .get(Tables.PARKED_GROUP, dialog.group())
                    .filter(parked -> parked.dialog().equals(dialog.terms().handle()))
                    .ifPresent(parked -> unit.rows().unpark(parked.id()));
        }
    }
}
