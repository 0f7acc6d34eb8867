package dev.parley.engine.transaction;

import dev.parley.BrokerException;
import dev.parley.DialogState;
import dev.parley.OutgoingMessage;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.dialog.TransmissionStatus;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.message.Delays;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Removal;
import dev.parley.engine.remote.endpoint.RemoteDialog;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.request.Ending;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.NewDialog;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.request.Selection;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.security.Caller;
import dev.parley.engine.table.GroupStateRow;
import dev.parley.engine.table.Tables;
import dev.parley.engine.trace.TracedDestination;
import dev.parley.engine.trace.Tracing;
import dev.parley.engine.view.OwnChanges;
import dev.parley.engine.work.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conversation statements of one transaction. A statement that is refused has changed nothing.
 *
 * <p>Only for use inside {@link Transaction#run}.
 */
public final class Statements {

    private static final int MAX_GROUP_STATE = 64 << 10;

    private final UnitOfWork unit;
    private final Sender sender;
    private final Receiver receiver;
    private final Savepoints savepoints;
    private final RequestApplier requests;
    private final PendingRequests pending;
    private final @Nullable TracedSends traced;
    private Authorizer authorizer;
    private boolean discarding;

    Statements(
            UnitOfWork unit,
            Sender sender,
            Receiver receiver,
            Savepoints savepoints,
            RequestApplier requests,
            PendingRequests pending,
            Tracing tracing) {
        traced = tracing.isOn() ? new TracedSends(tracing) : null;
        this.requests = requests;
        this.pending = pending;
        this.sender = sender;

        this.unit = unit;
        this.receiver = receiver;
        this.savepoints = savepoints;
        authorizer = new Authorizer(Caller.OWNER, unit::catalog);
    }

    /** Wraps work so that it runs with a user's permissions. All other work runs as dbo. */
    public static <T> Function<Statements, T> as(Caller caller, Function<Statements, T> work) {
        return caller.isOwner() ? work : statements -> statements.runAs(caller, work);
    }

    public DialogFacts beginDialog(NewDialog dialog) {
        if (dialog.relatedDialog() != null) {
            pending.lock(dialog.relatedDialog());
        }
        return DialogFacts.of(new DialogOpener(unit).begin(dialog, authorizer).terms(), unit.catalog());
    }

    public DialogFacts resume(UUID handle) {
        return DialogFacts.of(dialog(handle).terms(), unit.catalog());
    }

    public UUID groupOf(UUID handle) {
        return dialog(handle).group();
    }

    public int priorityOf(UUID handle) {
        return dialog(handle).terms().priority();
    }

    public DialogState stateOf(UUID handle) {
        pending.apply(handle);
        return find(handle)
                .map(HeldDialog::state)
                .or(() -> farSide(handle).map(far -> far.ownSide().state()))
                .orElse(DialogState.CLOSED);
    }

    public boolean canSend(UUID handle) {
        pending.apply(handle);
        return find(handle).map(HeldDialog::promiseSend).orElse(false);
    }

    /** Whether this transaction has ended the dialog. Takes no lock. */
    public boolean hasEnded(UUID handle) {
        // Receiving a plain message ends it, but callers must still deliver it.
        return !Handles.isPlain(handle)
                && unit.held(handle).map(HeldDialog::isEnded).orElse(false);
    }

    public void send(UUID handle, OutgoingMessage message) {
        send(List.of(handle), message);
    }

    /** Sends on all the dialogs or on none. */
    public void send(List<UUID> handles, OutgoingMessage message) {
        Content content = sender.onDialog(message);
        if (discarding) {
            sendOrDiscard(handles, message.type(), content);
        } else {
            send(handles, message.type(), content);
        }
    }

    /** Sends what a listener's method has returned. It goes ahead of an END that the method has made. */
    public void reply(UUID handle, OutgoingMessage message) {
        if (hasEnded(handle)) {
            unit.held(handle).orElseThrow().beforeEnding(() -> send(handle, message));
        } else {
            send(handle, message);
        }
    }

    /** From now on, {@link #send(List, OutgoingMessage)} counts a message as destroyed for each dialog whose far side can no longer get it. */
    public void discardUnwantedSends() {
        discarding = true;
    }

    private void sendOrDiscard(List<UUID> handles, String type, Content content) {
        List<UUID> open = handles.stream()
                .filter(handle -> !Handles.isPlain(handle)
                        && (canSend(handle) || dialog(handle).isEnded()))
                .toList();
        if (!open.isEmpty() || handles.isEmpty()) {
            send(open, type, content);
        }
        unit.removeAtCommit(removals -> removals.discardUnsent(handles.size() - open.size()));
    }

    /** As {@link #send(List, OutgoingMessage)}, for a sender that makes its own envelope. */
    public void send(List<UUID> handles, String type, Content content) {
        if (handles.stream().anyMatch(Handles::isPlain)) {
            throw new BrokerException(
                    BrokerException.CANNOT_SEND,
                    "The message came with no dialog, so there is none to answer on. Check canSend() first.");
        }
        handles.forEach(pending::apply);
        handles.forEach(this::dialog);
        if (traced == null || handles.isEmpty()) {
            sender.send(handles, type, content);
        } else {
            traced.send(
                    handles.stream().map(handle -> unit.dialog(handle).terms()).toList(),
                    type,
                    content,
                    stamped -> sender.send(handles, type, stamped));
        }
    }

    /** Sends a message with no dialog to a service. */
    public void post(String service, OutgoingMessage message) {
        int id = unit.lookUp(Catalog::services, service, ErrorNumber.NO_SUCH_SERVICE, "service")
                .id();
        authorizer.sendsTo(id);
        inSendSpan(TracedDestination.ofService(service), message, stamped -> sender.post(id, stamped));
    }

    /** Runs statements that post one message, or copies of it, as one span. They get the message with that span's context. */
    public void inSendSpan(TracedDestination to, OutgoingMessage message, Consumer<OutgoingMessage> posts) {
        if (traced == null) {
            posts.accept(message);
        } else {
            traced.post(to, message, posts);
        }
    }

    /** Sends a message of the type DEFAULT with no dialog. */
    public void post(PlainSend send, OutgoingMessage message) {
        post(send, Envelope.contentOf(message));
    }

    /** As {@link #post(PlainSend, OutgoingMessage)}, for a content that several messages share. */
    public void post(PlainSend send, Content content) {
        authorizer.sendsTo(send.service());
        sender.post(send, MessageType.DEFAULT.name(), content, Sender.Exemption.NONE);
    }

    /** As {@link #post}, for the broker's own message, which needs no permission and ignores a quota. */
    public void postNotice(PlainSend send, OutgoingMessage message) {
        sender.post(send, MessageType.DEFAULT.name(), Envelope.contentOf(message), Sender.Exemption.QUOTA);
    }

    /** Receives the next message that the source's filter selects, if there is one. Never waits. */
    public Optional<Received> take(ReceiveSource source) {
        authorizer.receives(source);
        return noted(receiver.take(source));
    }

    /** As {@link #take(ReceiveSource)}, from one dialog, and empty while its group is locked. */
    public Optional<Received> take(UUID handle, MessageFilter filter) {
        return noted(receiver.take(handle, filter, authorizer));
    }

    /** Consumes a message that a {@link Prefetch} has only acquired. In any other transaction, {@link #take} has done so. */
    public void accept(Received taken) {
        receiver.accept(taken.span());
    }

    /** After a {@link #take} that found nothing: whether a message can become available with no signal. */
    public boolean needsPolling() {
        return receiver.needsPolling();
    }

    /** Whether this transaction has locked and loaded the dialog. Takes no lock. */
    public boolean holds(UUID handle) {
        return unit.held(handle).isPresent();
    }

    /** As {@link #holds}, and also if it has locked the dialog's group for another dialog. */
    public boolean holdsGroupOf(UUID handle) {
        return holds(handle)
                || unit.store()
                        .peek(handle)
                        .filter(dialog ->
                                unit.groups().containsKey(dialog.endpoint().group()))
                        .isPresent();
    }

    /** Locks a dialog's group if it is free. Returns false if a statement on the dialog would have to wait. */
    public boolean tryLock(UUID handle) {
        return holds(handle)
                || unit.store()
                        .peek(handle)
                        .map(dialog -> unit.tryLock(dialog.endpoint().group()))
                        .orElse(true);
    }

    /** Has this transaction's waits for locks fail, now and later. For any thread, and it does not block. */
    public void cancelWaits() {
        unit.store().cancel();
    }

    public List<Received> receive(Selection selection) {
        authorizer.receives(selection.queue());
        List<Received> received = receiver.receive(selection);
        if (traced != null) {
            received.forEach(traced::received);
        }
        return received;
    }

    public Optional<UUID> nextGroup(QualifiedName queue) {
        authorizer.receives(queue);
        return receiver.nextGroup(queue);
    }

    public void setTimer(UUID handle, Duration timeout) {
        if (timeout.isNegative() || timeout.compareTo(Delays.LONGEST) > 0) {
            throw ArgumentChecks.invalid("A timer of " + timeout + " is out of range. Give from zero to 68 years.");
        }
        HeldDialog dialog = dialog(handle);
        authorizer.sendsTo(dialog.terms().service());
        dialog.setTimer(unit.now() + timeout.toMillis());
    }

    /** Sets or replaces a reminder, with the body and the delay of the message. */
    public void setReminder(UUID group, String name, OutgoingMessage body) {
        long now = unit.now();
        remindersOf(group)
                .set(
                        name,
                        Math.max(now, Delays.dueAt(body, now)),
                        sender,
                        traced == null ? body : traced.reminder(body));
    }

    /** Returns false if there is no such reminder. */
    public boolean cancelReminder(UUID group, String name) {
        return remindersOf(group).cancel(name);
    }

    public void move(UUID handle, UUID group) {
        HeldDialog dialog = dialog(handle);
        if (dialog.isEnded()) {
            throw BrokerErrors.wrongState(ErrorNumber.CANNOT_MOVE, "move", dialog.terms(), dialog.state());
        }
        new DialogOpener(unit)
                .requireOwner(unit.group(group), dialog.terms().service(), ErrorNumber.MOVE_TO_OTHER_SERVICE);
        UUID left = dialog.group();
        unit.removeAtCommit(removals -> removals.dialogLeft(left));
        unit.groupOf(dialog).remove(dialog);
        dialog.moveTo(group);
        unit.add(dialog);
    }

    public void end(UUID handle, Ending ending) {
        end(handle, ending, Removal.ENDED);
    }

    /** Ends a side that no application has asked to end, and sets aside what it has not read. */
    public void endKeepingMessages(UUID handle, Ending ending, String cause) {
        pending.applyBeforeEnd(handle);
        HeldDialog dialog = dialog(handle);
        dialog.endKeepingMessages(
                ending,
                SetAsideCause.of(
                        SetAsideReason.UNREAD,
                        cause,
                        unit.catalog(),
                        dialog.terms().service()));
        ended(dialog);
    }

    /** Counts a message as destroyed, if this transaction has received it and does not pass it to the application. */
    public void destroy(Received taken, Removal reason) {
        Message withoutBody = taken.message().with(Content.EMPTY);
        unit.removeAtCommit(removals -> removals.destroy(withoutBody, reason));
    }

    /** Sets aside a message that this transaction has received, and that the application has no use for. */
    public void setAside(Received taken, SetAsideReason reason, String why) {
        ConversationEndpoint.Terms terms = dialog(taken.dialog().handle()).terms();
        SetAsideCause cause = SetAsideCause.of(reason, why, unit.catalog(), terms.service());
        unit.removeAtCommit(removals -> removals.setAside(
                taken.message(), new Addressee(taken.dialog(), taken.group(), terms.priority()), cause));
    }

    public void end(UUID handle, Ending ending, Removal reason) {
        if (Handles.isPlain(handle) && unit.find(handle).isEmpty()) {
            return;
        }
        if (pending.applyBeforeEnd(handle)) {
            return;
        }
        if (ending instanceof Ending.WithCleanup
                && unit.find(handle).isEmpty()
                && farSide(handle).isPresent()) {
            authorizer.cleansUp(handle);
            // The side may be stored as closed, which find() leaves out. Otherwise only its remote endpoint is left.
            unit.held(handle)
                    .or(() -> unit.lockRemoteEndpointOf(handle))
                    .ifPresent(ownSide -> ownSide.terminate(ending, reason));
            return;
        }
        HeldDialog dialog = dialog(handle);
        authorizer.ends(dialog, ending);
        receiver.acceptAllOf(handle);
        dialog.end(ending, reason);
        ended(dialog);
    }

    public Optional<String> transmissionStatus(UUID handle) {
        Optional<HeldDialog> dialog = find(handle);
        return dialog.isPresent() && !dialog.get().isRemote()
                ? TransmissionStatus.status(unit.router(unit.catalog()), dialog.get())
                : farSide(handle).flatMap(RemoteDialog::status);
    }

    public Optional<byte[]> groupState(UUID group) {
        authorizer.uses(unit.group(group));
        return unit.rows().get(Tables.GROUP_STATE, group).map(row -> row.state().clone());
    }

    /** Null removes the state. */
    public void setGroupState(UUID group, byte @Nullable [] value) {
        if (value != null && value.length > MAX_GROUP_STATE) {
            throw new BrokerException(
                    ErrorNumber.TOO_LARGE,
                    "The state for group %s has %d bytes, and the limit is %d. Keep large values in a table."
                            .formatted(group, value.length, MAX_GROUP_STATE));
        }
        authorizer.uses(unit.group(group));
        if (value == null) {
            unit.rows().delete(Tables.GROUP_STATE, group);
        } else {
            unit.rows().put(new GroupStateRow(group, value.clone()));
        }
    }

    public boolean isTraced() {
        return traced != null;
    }

    public Savepoints savepoints() {
        return savepoints;
    }

    /** See {@link OwnChanges.Source#to}. */
    public OwnChanges ownChanges(Optional<UUID> handle, Optional<UUID> group) {
        Stream<HeldDialog> dialogs = handle.isPresent()
                ? unit.held(handle.get()).stream()
                : unit.dialogs().stream()
                        .filter(dialog -> group.map(dialog::isOrWasIn).orElse(true));
        return new OwnChanges(dialogs.toList(), unit.catalog());
    }

    /** Whether anything is left of a dialog, if only what its far broker has yet to acknowledge. */
    public boolean exists(UUID handle) {
        return find(handle).isPresent() || farSide(handle).isPresent();
    }

    /** For the engine's own work on what SQL has asked for. */
    public RequestApplier requests() {
        return requests;
    }

    /** For an operator's repairs, which send stored messages again. */
    public Sender sender() {
        return sender;
    }

    /** For the engine's own work, which no permission limits. */
    public UnitOfWork unit() {
        return unit;
    }

    Receiver receiver() {
        return receiver;
    }

    private void ended(HeldDialog dialog) {
        unit.groupOf(dialog).head(null);
        if (traced != null) {
            dialog.endHeaders(traced.headersOfEnd(dialog.terms().handle()));
        }
    }

    private Optional<Received> noted(Optional<Received> taken) {
        if (traced != null) {
            taken.ifPresent(traced::received);
        }
        return taken;
    }

    private GroupReminders remindersOf(UUID group) {
        pending.awaitBegins(group);
        HeldGroup held = unit.group(group);
        authorizer.uses(held);
        return new GroupReminders(unit, held);
    }

    private HeldDialog dialog(UUID handle) {
        pending.lock(handle);
        return authorizer.uses(unit.dialog(handle));
    }

    private Optional<HeldDialog> find(UUID handle) {
        pending.lock(handle);
        return unit.find(handle).map(authorizer::uses);
    }

    private Optional<RemoteDialog> farSide(UUID handle) {
        return RemoteDialog.of(unit.store(), handle).map(authorizer::uses);
    }

    private <T> T runAs(Caller caller, Function<Statements, T> work) {
        Authorizer outer = authorizer;
        authorizer = new Authorizer(caller, unit::catalog);
        try {
            return work.apply(this);
        } finally {
            authorizer = outer;
        }
    }
}
