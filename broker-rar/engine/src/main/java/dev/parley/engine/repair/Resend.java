package dev.parley.engine.repair;

import dev.parley.BrokerException;
import dev.parley.MessageKind;
import dev.parley.admin.FailedMessage;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.failure.BodyFiles;
import dev.parley.engine.failure.MessageLookup;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Removal;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.work.UnitOfWork;
import java.util.Optional;
import java.util.UUID;

/** Sends a corrected body in place of one failed message, and keeps the original among the skipped messages. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
record Resend(MessageLookup.Found found, byte[] file, boolean oneWay) {

    private static final String CAUSE = "An operator has sent a corrected message in its place.";

    /** Returns the id of the original. */
    UUID apply(Statements statements) {
        SetAsideMessage original = found.message();
        if (original.reason() == SetAsideReason.CORRECTED) {
            throw ArgumentChecks.invalid(
                    "Message " + original.id() + " has been corrected and sent again already. Nothing is changed.");
        }
        if (original.kind() != MessageKind.APPLICATION && original.kind() != MessageKind.REMINDER) {
            throw ArgumentChecks.invalid("Message " + original.id() + " is the broker's own " + original.kind()
                    + " message, which cannot be corrected.");
        }
        Message corrected = BodyFiles.replace(original.message(), file);
        statements.sender().requireAcceptable(corrected);
        FailedMessage.Place place = found.place();
        if (place == null) {
            correctInQueue(statements.unit(), corrected);
        } else {
            replay(statements, new ReplayStep(place, original, oneWay, kept -> corrected));
        }
        UnitOfWork unit = statements.unit();
        SetAsideMessage kept = new SetAsideMessage(
                unit.newSetAsideId(),
                original.addressee(),
                original.message(),
                unit.now(),
                SetAsideReason.CORRECTED,
                CAUSE);
        unit.removeAtCommit(removals -> removals.setAside(kept, false));
        return kept.id();
    }

    private void correctInQueue(UnitOfWork unit, Message corrected) {
        SetAsideMessage original = found.message();
        if (original.failures() == 0) {
            throw ArgumentChecks.invalid(
                    "Message %d of %s has not failed, so it is not changed. Look at the failures again."
                            .formatted(original.sequenceNumber(), original.dialog()));
        }
        HeldMessages held = new HeldMessages(unit);
        HeldDialog dialog = unit.find(original.dialog())
                .filter(open -> !open.isEnded() && !open.inbox().hasConsumed(original.sequenceNumber()))
                .filter(open -> held.read(open, original.sequenceNumber())
                        .content()
                        .equals(original.message().content()))
                .orElseThrow(this::gone);
        if (dialog.inbox().next() == original.sequenceNumber()) {
            held.unparkIfHeldUpBy(dialog);
        }
        unit.removeAtCommit(removals -> {
            removals.correct(original.dialog(), corrected);
            removals.count(Removal.REPLAYED);
        });
    }

    private void replay(Statements statements, ReplayStep step) {
        UnitOfWork unit = statements.unit();
        RepairBatches.lockOutOtherOperators(unit);
        Optional<Outcome.Left> obstacle = step.obstacle(unit.store(), unit.catalog());
        Outcome outcome = obstacle.isPresent() ? obstacle.get() : step.apply(statements);
        while (outcome instanceof Outcome.Busy busy) {
            unit.group(busy.group());
            outcome = step.apply(statements);
        }
        if (outcome instanceof Outcome.Left left) {
            throw ArgumentChecks.invalid("Message " + found.message().id() + " was not sent. " + left.reason());
        }
        if (outcome instanceof Outcome.Gone) {
            throw gone();
        }
    }

    private BrokerException gone() {
        return ArgumentChecks.invalid(
                "Message " + found.message().id() + " has been dealt with meanwhile. Nothing is changed.");
    }
}
