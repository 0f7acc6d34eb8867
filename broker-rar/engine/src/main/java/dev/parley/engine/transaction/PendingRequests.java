package dev.parley.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Handles;
import dev.parley.engine.node.WantedDialogs;
import dev.parley.engine.sql.RequestReader;
import dev.parley.engine.sql.RequestedDialog;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.UnitOfWork;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one transaction's statements on a dialog behind what SQL has asked for on it.
 *
 * <p>Committed requests are left to the background where possible. If this transaction applied them, their messages
 * would go only with its commit, and it could wait for their reply in vain.
 */
final class PendingRequests {

    /** The most that a transaction applies for the sake of a statement of its own. */
    private static final RequestReader.Limit MOST = new RequestReader.Limit(120_000, 32 << 20);

    private static final RequestReader.Limit FIRST = new RequestReader.Limit(1, 1);

    private final UnitOfWork unit;
    private final RequestApplier applier;
    private final WantedDialogs wanted;
    private final @Nullable RequestReader reader;

    PendingRequests(UnitOfWork unit, RequestApplier applier, WantedDialogs wanted) {
        this.unit = unit;
        this.applier = applier;
        this.wanted = wanted;
        reader = unit.store().requests().orElse(null);
    }

    /** Call before a statement that waits for a dialog's lock. A dialog that SQL has begun then exists. */
    void lock(UUID handle) {
        RequestedDialog requested = tryLockUnlessRequested(handle);
        if (requested == null) {
            return;
        }
        if (canLeaveToBackground(requested)) {
            requireNonNull(reader).awaitApplied(handle, () -> wanted.add(requested));
        }
        if (requested.isNew() && unit.find(handle).isEmpty()) {
            unit.group(requireNonNull(requested.group()));
            // The last holder of the group may have begun it.
            if (unit.find(handle).isEmpty()) {
                applyAll(handle);
            }
        }
    }

    /** As {@link #lock}, for a statement that does not wait. Returns false if that is to come back later. */
    boolean tryLock(UUID handle) {
        RequestedDialog requested = tryLockUnlessRequested(handle);
        if (requested == null) {
            return true;
        }
        if (canLeaveToBackground(requested)) {
            wanted.add(requested);
            return false;
        }
        if (requested.isNew() && unit.tryLock(requireNonNull(requested.group()))) {
            lock(handle);
        }
        return !requested.isNew() || unit.groups().containsKey(requested.group());
    }

    /** Call before a RECEIVE locks a group by its id, since dialogs cannot begin in it while that is held. */
    void awaitBegins(UUID group) {
        if (reader != null && wanted.areServed() && !unit.groups().containsKey(group)) {
            List<RequestedDialog> beginning = reader.beginningIn(group);
            beginning.stream()
                    .reduce((first, last) -> last)
                    .ifPresent(last -> reader.awaitApplied(last.handle(), () -> beginning.forEach(wanted::add)));
        }
    }

    /**
     * Call before END. It also applies what others have committed since the dialog was locked, which could not be sent
     * afterwards.
     *
     * @return whether one of those has ended the side. The caller could not know that, so its END is not refused
     */
    boolean applyBeforeEnd(UUID handle) {
        boolean wasHeld =
                unit.held(handle).filter(dialog -> dialog.stored() != null).isPresent();
        apply(handle);
        if (reader != null
                && wasHeld
                && !Handles.isPlain(handle)
                && !reader.ofDialog(handle, FIRST).isEmpty()) {
            HeldDialog dialog = unit.held(handle).orElseThrow();
            boolean wasOpen = !dialog.isEnded();
            applyAll(handle);
            return wasOpen && dialog.isEnded();
        }
        return false;
    }

    /** Call before a statement whose effect depends on what the side has sent, or on whether it has ended. */
    void apply(UUID handle) {
        if (reader == null || Handles.isPlain(handle)) {
            return;
        }
        lock(handle);
        if (unit.find(handle).isEmpty()) {
            return;
        }
        long last = unit.requests().lastOf(handle);
        if (last == 0 && reader.waitingAtLock(handle) != RequestReader.Waiting.NOTHING) {
            applyAll(handle);
        } else {
            applier.apply(reader.ownAfter(handle, last));
        }
    }

    /** Leaves out the messages of the sides that SQL has ended, as their receiver could neither answer nor end. */
    List<Candidate> withoutEnded(List<Candidate> candidates) {
        if (reader == null) {
            return candidates;
        }
        List<UUID> ending = candidates.stream()
                .map(candidate -> candidate.dialog().terms().handle())
                .filter(handle -> reader.waitingAtLock(handle) == RequestReader.Waiting.END)
                .distinct()
                .toList();
        if (ending.isEmpty()) {
            return candidates;
        }
        ending.stream().filter(handle -> reader.allFit(handle, MOST)).forEach(this::apply);
        return candidates.stream()
                .filter(candidate -> !candidate.dialog().isEnded())
                .toList();
    }

    private @Nullable RequestedDialog tryLockUnlessRequested(UUID handle) {
        if (reader == null || Handles.isPlain(handle) || unit.held(handle).isPresent()) {
            return null;
        }
        return unit.tryDialogUnlessRequested(handle) instanceof DialogLock.Requested requested
                ? requested.dialog()
                : null;
    }

    private boolean canLeaveToBackground(RequestedDialog requested) {
        return wanted.areServed() && !unit.groups().containsKey(requested.group());
    }

    private void applyAll(UUID handle) {
        RequestReader present = requireNonNull(reader);
        if (!present.allFit(handle, MOST)) {
            throw BrokerErrors.tooManyRequests(handle, MOST.count(), MOST.bytes());
        }
        applier.apply(present.ofDialog(handle, RequestReader.Limit.NONE).stream()
                .filter(request -> !unit.requests().includes(request))
                .toList());
    }
}
