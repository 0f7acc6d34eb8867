package dev.parley.engine.sweep;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldPlainMessage;
import dev.parley.engine.dialog.TransmissionStatus;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.request.Ending;
import dev.parley.engine.store.Budget;
import dev.parley.engine.work.OverdueDelays;
import dev.parley.engine.work.UnitOfWork;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the sweeper does in one transaction. It waits for no lock. */
public record SweepStatements(UnitOfWork unit) {

    /**
     * Locks a dialog, so that the commit does the work that is due on it.
     *
     * @param passedOver the groups that were locked earlier in this pass over the deadlines, whose later delayed
     *     messages must not overtake; null in another task, which does not come to them in order
     * @return the bytes fetched from the transmission queue; empty if the dialog is gone or its group is locked
     */
    OptionalLong process(UUID handle, Budget transmissions, @Nullable Set<UUID> passedOver) {
        OverdueDelays overdue = unit.holders().overdue();
        UUID known = overdue.groupOf(handle).orElse(null);
        UUID busy = known != null && passedOver != null && passedOver.contains(known) ? known : unit.tryDialog(handle);
        if (busy != null && passedOver != null) {
            overdue.add(busy, handle, passedOver.add(busy));
        }
        HeldDialog dialog = unit.held(handle).orElse(null);
        if (dialog == null) {
            return OptionalLong.empty();
        }
        if (passedOver != null && passedOver.contains(dialog.group())) {
            // The group has come free. This deadline is not listed as overdue, so the list must end before it.
            overdue.catchUp(unit);
        }
        if (dialog.removal() == Removal.DROPPED
                && requireNonNull(dialog.stored()).peer() != null) {
            // A dropped side can be deleted only while the far side is locked too, as no transaction is then sending to
            // it.
            unit.tryDialog(dialog.terms().farHandle());
        }
        if (dialog.isClosed() && (dialog.outbox().isEmpty() || !dialog.isFlowing())) {
            return processClosed(dialog);
        }
        if (dialog instanceof HeldPlainMessage plain
                && plain.isDue(unit.now())
                && passedOver != null
                && !passedOver.contains(dialog.group())) {
            return OptionalLong.of(plain.release(unit.store()));
        }
        if (!dialog.isFlowing()
                || dialog.ending() instanceof Ending.WithCleanup
                || !dialog.outbox().hasStoredBacklog()) {
            return OptionalLong.of(0);
        }
        Catalog catalog = unit.catalog();
        StoredDialog.Peer peer = requireNonNull(dialog.stored()).peer();
        boolean blocked = TransmissionStatus.find(unit.router(catalog), dialog.terms(), peer)
                .isPresent();
        // One message is enough for the commit to find that the way is still blocked.
        return OptionalLong.of(dialog.outbox().fetch(unit.store(), blocked ? Budget.of(1) : transmissions));
    }

    /**
     * Also locks the far side, which shows whether that can still send. Empty if there are no messages, as only waiting
     * for the far side is no progress.
     */
    private OptionalLong processClosed(HeldDialog dialog) {
        if (requireNonNull(dialog.stored()).peer() != null && !dialog.isRemote()) {
            unit.tryDialog(dialog.terms().farHandle());
        }
        boolean hasMessages = !dialog.outbox().isEmpty()
                || !unit.store()
                        .messages(dialog.inbox().unread(), Budget.ofSmallBodies(1))
                        .isEmpty();
        return hasMessages ? OptionalLong.of(0) : OptionalLong.empty();
    }
}
