package dev.parley.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.DialogState;
import dev.parley.OutgoingMessage;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.DefinitionLimits;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.dialog.TransmissionStatus;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Note;
import dev.parley.engine.model.Removal;
import dev.parley.engine.poison.Quarantine;
import dev.parley.engine.remote.endpoint.RemoteDialog;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.request.Ending;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.NewDialog;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.request.Selection;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.security.Caller;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.sweep.SweepStatements;
import dev.parley.engine.view.OwnChanges;
import dev.parley.engine.work.NoteBuffer;
import dev.parley.engine.work.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The conversation statements of one transaction. A statement that is refused has changed nothing.
 *
 * <p>Only for use inside {@link Transaction#run}.
 */
public final class Statements {

    private static final int MAX_GROUP_STATE = 64 << 10;
    private static final Duration MIN_LIFETIME = Duration.ofSeconds(1);
    private static final Duration MAX_DURATION = Duration.ofSeconds(Integer.MAX_VALUE);

    private final Engine engine;
    private final UnitOfWork unit;
    private final Receiver receiver;
    private final Savepoints savepoints;
    private Authorizer authorizer;

    Statements(Engine engine, UnitOfWork unit, Receiver receiver) {
        this.engine = engine;
        this.unit = unit;
        this.receiver = receiver;
        savepoints = new Savepoints(unit, receiver.consumed(), receiver.marks());
        authorizer = new Authorizer(Caller.OWNER, unit::catalog);
    }

    /** Holds the statements of this work to a user's permissions. All others are the owner's. */
    public <T> T as(Caller caller, Function<Statements, T> work) {
        Authorizer outer = authorizer;
        authorizer = new Authorizer(caller, unit::catalog);
        try {
            return work.apply(this);
        } finally {
            authorizer = outer;
        }
    }

    public DialogFacts beginDialog(NewDialog dialog) {
        String from = dialog.from();
        if (from == null || dialog.to() == null) {
            throw new BrokerException(8421, "A dialog needs both its services. Give from(...) and to(...).");
        }
        String to = DefinitionLimits.farService(dialog.to());
        String toBroker = dialog.toBroker() == null ? null : DefinitionLimits.brokerInstance(dialog.toBroker());
        unit.checkCatalog();
        // Taken first: a DROP that the look-ups miss must come after it.
        int reviewedFor = engine.catalogs().current().lastDisruptiveChange();
        Service service = unit.lookUp(Catalog::services, from, 8423, "service");
        Contract contract = unit.lookUp(Catalog::contracts, dialog.contract(), 8425, "contract");
        authorizer.begins(service, contract);
        long expiresAt = deadline(dialog.lifetime());
        HeldGroup group = groupFor(dialog);
        requireOwner(group, service.id(), 9610);
        Catalog catalog = engine.catalogs().current();
        UUID conversation = engine.newId();
        UUID handle = Handles.of(conversation, true);
        ConversationEndpoint.Terms terms = new ConversationEndpoint.Terms(
                handle,
                Handles.opposite(handle),
                conversation,
                true,
                service.id(),
                to,
                "CURRENT DATABASE".equalsIgnoreCase(toBroker)
                        ? engine.instance(catalog).toString()
                        : toBroker,
                contract.id(),
                catalog.priorityOf(contract.id(), service.id(), to),
                expiresAt,
                dialog.encryption());
        unit.add(HeldDialog.begun(terms, group.id(), reviewedFor));
        return DialogFacts.of(terms, catalog);
    }

    public DialogFacts resume(UUID handle) {
        return DialogFacts.of(dialog(handle).terms(), engine.catalogs().current());
    }

    public UUID groupOf(UUID handle) {
        return dialog(handle).group();
    }

    public int priorityOf(UUID handle) {
        return dialog(handle).terms().priority();
    }

    public DialogState stateOf(UUID handle) {
        return find(handle)
                .map(HeldDialog::state)
                .or(() -> farSide(handle).map(far -> far.remains().state()))
                .orElse(DialogState.CLOSED);
    }

    public boolean canSend(UUID handle) {
        return find(handle).map(HeldDialog::promiseSend).orElse(false);
    }

    /** Whether this transaction has ended the dialog. Takes no lock. */
    public boolean hasEnded(UUID handle) {
        // Receiving a one-shot ends it, but that is no reason to skip it.
        return !PlainSend.isHandle(handle)
                && unit.held(handle).map(HeldDialog::isEnded).orElse(false);
    }

    public void send(UUID handle, OutgoingMessage message) {
        send(List.of(handle), message);
    }

    /** Sends on all the dialogs or on none. */
    public void send(List<UUID> handles, OutgoingMessage message) {
        send(handles, message.type(), Envelope.contentOf(message));
    }

    /** As {@link #send(List, OutgoingMessage)}, for a sender that makes its own envelope. */
    public void send(List<UUID> handles, String type, Content content) {
        if (handles.stream().anyMatch(PlainSend::isHandle)) {
            throw new BrokerException(
                    BrokerException.CANNOT_SEND,
                    "The message came with no dialog, so there is none to answer on. Check canSend() first.");
        }
        handles.forEach(this::dialog);
        new Sender(engine, unit).send(handles, type, content);
    }

    /** Sends a message with no dialog. */
    public void post(PlainSend shot, OutgoingMessage message) {
        authorizer.sendsTo(shot.service());
        new Sender(engine, unit).post(shot, message, true);
    }

    /** As {@link #post}, for a letter of the broker's own, which needs no permission and passes a quota. */
    public void postNotice(PlainSend shot, OutgoingMessage message) {
        new Sender(engine, unit).post(shot, message, false);
    }

    /** Receives the next message that an intake's filter selects, if there is one. Never waits. */
    public Optional<Received> take(ReceiveSource source) {
        authorizer.receives(source);
        return receiver.take(source);
    }

    /** As {@link #take(ReceiveSource)}, from one dialog, and empty while its group is locked. */
    public Optional<Received> take(UUID handle, MessageFilter filter) {
        return receiver.take(handle, filter, authorizer);
    }

    /** Whether this transaction has the dialog in hand. Takes no lock. */
    public boolean holds(UUID handle) {
        return unit.held(handle).isPresent();
    }

    public List<Received> receive(Selection selection) {
        authorizer.receives(selection.queue());
        return receiver.receive(selection);
    }

    public Optional<UUID> nextGroup(QualifiedName queue) {
        authorizer.receives(queue);
        return receiver.nextGroup(queue);
    }

    public void setTimer(UUID handle, Duration timeout) {
        if (timeout.isNegative() || timeout.compareTo(MAX_DURATION) > 0) {
            throw BrokerErrors.invalid("A timer of " + timeout + " is out of range. Give from zero to 68 years.");
        }
        HeldDialog dialog = dialog(handle);
        authorizer.sendsTo(dialog.terms().service());
        dialog.setTimer(engine.now() + timeout.toMillis());
    }

    public void move(UUID handle, UUID group) {
        HeldDialog dialog = dialog(handle);
        if (dialog.isEnded()) {
            throw BrokerErrors.wrongState(8438, "move", dialog.terms(), dialog.state());
        }
        requireOwner(unit.group(group), dialog.terms().service(), 8439);
        unit.groupOf(dialog).remove(dialog);
        dialog.moveTo(group);
        unit.add(dialog);
    }

    public void end(UUID handle, Ending ending) {
        end(handle, ending, Removal.ENDED);
    }

    /** Ends a side that no application has asked to end, and sets aside what it has not read. */
    public void endKeepingMessages(UUID handle, Ending ending, String cause) {
        HeldDialog dialog = dialog(handle);
        dialog.endKeepingMessages(
                ending,
                SetAsideCause.of(
                        SetAsideReason.UNREAD,
                        cause,
                        engine.catalogs().current(),
                        dialog.terms().service()));
        unit.groupOf(dialog).head(null);
    }

    /** Counts a message as destroyed that this transaction has taken and does not show to the application. */
    public void destroy(Received taken, Removal reason) {
        unit.removals().add(removals -> removals.destroy(taken.message(), reason));
    }

    /** Returns false if there is no such skipped message. */
    public boolean discardSkipped(UUID id) {
        // Two operators must not both count it.
        lock(id);
        return notes().get(Note.Kind.SKIPPED, id).isPresent()
                && unit.removals().add(removals -> removals.discardSkipped(id));
    }

    public void end(UUID handle, Ending ending, Removal reason) {
        if (PlainSend.isHandle(handle) && unit.find(handle).isEmpty()) {
            return;
        }
        if (ending instanceof Ending.WithCleanup
                && unit.find(handle).isEmpty()
                && farSide(handle).isPresent()) {
            authorizer.cleansUp(handle);
            // A side that is stored as closed is no dialog either.
            unit.held(handle).or(() -> unit.remainsOf(handle)).ifPresent(remains -> remains.terminate(ending, reason));
            return;
        }
        HeldDialog dialog = dialog(handle);
        authorizer.ends(dialog, ending);
        dialog.end(ending, reason);
        unit.groupOf(dialog).head(null);
    }

    public Optional<String> transmissionStatus(UUID handle) {
        Optional<HeldDialog> dialog = find(handle);
        return dialog.isPresent() && !dialog.get().isRemote()
                ? TransmissionStatus.status(engine.router(engine.catalogs().current()), dialog.get())
                : farSide(handle).flatMap(RemoteDialog::status);
    }

    public Optional<byte[]> groupState(UUID group) {
        authorizer.uses(unit.group(group));
        return notes().get(Note.Kind.GROUP_STATE, group)
                .map(value -> value.body().clone());
    }

    /** Null removes the state. */
    public void setGroupState(UUID group, byte @Nullable [] value) {
        if (value != null && value.length > MAX_GROUP_STATE) {
            throw new BrokerException(
                    8459,
                    "The state for group %s has %d bytes, and the limit is %d. Keep large values in a table."
                            .formatted(group, value.length, MAX_GROUP_STATE));
        }
        authorizer.uses(unit.group(group));
        notes().set(Note.Kind.GROUP_STATE, group, value == null ? null : new Content(value.clone(), new byte[0]));
    }

    public Savepoints savepoints() {
        return savepoints;
    }

    public OwnChanges ownChanges() {
        return new OwnChanges(unit.dialogs(), engine.catalogs().current());
    }

    public SweepStatements sweeping() {
        return new SweepStatements(engine, unit);
    }

    public List<UUID> remotesMet() {
        return unit.remotesMet();
    }

    public boolean tryLock(UUID group) {
        return unit.group(group, Duration.ZERO).isPresent();
    }

    public void lock(UUID group) {
        unit.group(group);
    }

    /** Holds a dialog if it exists. Returns false if its group is locked. */
    public boolean tryDialog(UUID handle) {
        return unit.tryDialog(handle) == null;
    }

    /** Whether anything is left of a dialog, if only what its far broker has yet to acknowledge. */
    public boolean exists(UUID handle) {
        return find(handle).isPresent() || farSide(handle).isPresent();
    }

    public StoreTransaction store() {
        return unit.store();
    }

    public NoteBuffer notes() {
        return unit.notes();
    }

    public Quarantine quarantine() {
        return receiver.quarantine();
    }

    public Optional<HeldDialog> held(UUID handle) {
        return unit.held(handle);
    }

    private HeldDialog dialog(UUID handle) {
        return authorizer.uses(unit.dialog(handle));
    }

    private Optional<HeldDialog> find(UUID handle) {
        return unit.find(handle).map(authorizer::uses);
    }

    private Optional<RemoteDialog> farSide(UUID handle) {
        return RemoteDialog.of(unit.store(), handle).map(authorizer::uses);
    }

    private long deadline(@Nullable Duration lifetime) {
        if (lifetime == null) {
            return ConversationEndpoint.NEVER;
        }
        if (lifetime.compareTo(MIN_LIFETIME) < 0 || lifetime.compareTo(MAX_DURATION) > 0) {
            throw new BrokerException(
                    8411, "A lifetime of " + lifetime + " is out of range. Give from one second to 68 years.");
        }
        return engine.now() + lifetime.toMillis();
    }

    private HeldGroup groupFor(NewDialog dialog) {
        if (dialog.relatedDialog() != null && dialog.group() != null) {
            throw BrokerErrors.invalid(
                    "A new dialog can be related to a dialog or put in a group. Give only one of them.");
        }
        if (dialog.relatedDialog() != null) {
            return unit.groupOf(unit.dialog(dialog.relatedDialog()));
        }
        return dialog.group() != null ? unit.group(dialog.group()) : unit.newGroup();
    }

    private void requireOwner(HeldGroup group, int service, int errorNumber) {
        if (!group.admits(service)) {
            Catalog catalog = engine.catalogs().current();
            throw new BrokerException(
                    errorNumber,
                    "Conversation group %s belongs to service '%s', so a dialog of '%s' cannot join it. Use another group."
                            .formatted(
                                    group.id(),
                                    catalog.nameOf(requireNonNull(group.service())),
                                    catalog.nameOf(service)));
        }
    }
}
