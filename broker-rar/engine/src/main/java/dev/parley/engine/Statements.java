package dev.parley.engine;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.DialogState;
import dev.parley.OutgoingMessage;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.Bounds;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Contract;
import dev.parley.engine.catalog.QualifiedName;
import dev.parley.engine.catalog.Service;
import dev.parley.engine.remote.FarSide;
import dev.parley.engine.remote.Handles;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.Note;
import dev.parley.engine.store.Removal;
import dev.parley.engine.store.StoreTransaction;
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
    private final Holdings holdings;
    private final Receiver receiver;
    private final Savepoints savepoints;
    private Guard guard;

    Statements(Engine engine, Holdings holdings, Receiver receiver) {
        this.engine = engine;
        this.holdings = holdings;
        this.receiver = receiver;
        savepoints = new Savepoints(holdings, receiver.receipts(), receiver.marks());
        guard = new Guard(Caller.OWNER, holdings::catalog);
    }

    /** Holds the statements of this work to a user's permissions. All others are the owner's. */
    public <T> T as(Caller caller, Function<Statements, T> work) {
        Guard outer = guard;
        guard = new Guard(caller, holdings::catalog);
        try {
            return work.apply(this);
        } finally {
            guard = outer;
        }
    }

    public DialogFacts beginDialog(NewDialog dialog) {
        String from = dialog.from();
        if (from == null || dialog.to() == null) {
            throw new BrokerException(8421, "A dialog needs both its services. Give from(...) and to(...).");
        }
        String to = Bounds.farService(dialog.to());
        String toBroker = dialog.toBroker() == null ? null : Bounds.brokerInstance(dialog.toBroker());
        holdings.checkCatalog();
        // Taken first: a DROP that the look-ups miss must come after it.
        int reviewedFor = engine.catalogs().current().lastUpheaval();
        Service service = holdings.lookUp(Catalog::services, from, 8423, "service");
        Contract contract = holdings.lookUp(Catalog::contracts, dialog.contract(), 8425, "contract");
        guard.begins(service, contract);
        long expiresAt = deadline(dialog.lifetime());
        HeldGroup group = groupFor(dialog);
        requireOwner(group, service.id(), 9610);
        Catalog catalog = engine.catalogs().current();
        UUID conversation = engine.newId();
        UUID handle = Handles.of(conversation, true);
        Endpoint.Terms terms = new Endpoint.Terms(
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
        holdings.add(HeldDialog.begun(terms, group.id(), reviewedFor));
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
        return !OneShot.isHandle(handle)
                && holdings.held(handle).map(HeldDialog::isEnded).orElse(false);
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
        if (handles.stream().anyMatch(OneShot::isHandle)) {
            throw new BrokerException(
                    BrokerException.CANNOT_SEND,
                    "The message came with no dialog, so there is none to answer on. Check canSend() first.");
        }
        handles.forEach(this::dialog);
        new Sender(engine, holdings).send(handles, type, content);
    }

    /** Sends a message with no dialog. */
    public void post(OneShot shot, OutgoingMessage message) {
        guard.sendsTo(shot.service());
        new Sender(engine, holdings).post(shot, message, true);
    }

    /** As {@link #post}, for a letter of the broker's own, which needs no permission and passes a quota. */
    public void postNotice(OneShot shot, OutgoingMessage message) {
        new Sender(engine, holdings).post(shot, message, false);
    }

    /** Receives the next message that an intake's filter selects, if there is one. Never waits. */
    public Optional<Received> take(Intake intake) {
        guard.receives(intake);
        return receiver.take(intake);
    }

    /** As {@link #take(Intake)}, from one dialog, and empty while its group is locked. */
    public Optional<Received> take(UUID handle, MessageFilter filter) {
        return receiver.take(handle, filter, guard);
    }

    /** Whether this transaction has the dialog in hand. Takes no lock. */
    public boolean holds(UUID handle) {
        return holdings.held(handle).isPresent();
    }

    public List<Received> receive(Selection selection) {
        guard.receives(selection.queue());
        return receiver.receive(selection);
    }

    public Optional<UUID> nextGroup(QualifiedName queue) {
        guard.receives(queue);
        return receiver.nextGroup(queue);
    }

    public void setTimer(UUID handle, Duration timeout) {
        if (timeout.isNegative() || timeout.compareTo(MAX_DURATION) > 0) {
            throw Refusals.invalid("A timer of " + timeout + " is out of range. Give from zero to 68 years.");
        }
        HeldDialog dialog = dialog(handle);
        guard.sendsTo(dialog.terms().service());
        dialog.setTimer(engine.now() + timeout.toMillis());
    }

    public void move(UUID handle, UUID group) {
        HeldDialog dialog = dialog(handle);
        if (dialog.isEnded()) {
            throw Refusals.wrongState(8438, "move", dialog.terms(), dialog.state());
        }
        requireOwner(holdings.group(group), dialog.terms().service(), 8439);
        holdings.groupOf(dialog).remove(dialog);
        dialog.moveTo(group);
        holdings.add(dialog);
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
        holdings.groupOf(dialog).head(null);
    }

    /** Counts a message as destroyed that this transaction has taken and does not show to the application. */
    public void destroy(Received taken, Removal reason) {
        holdings.removals().add(removals -> removals.destroy(taken.message(), reason));
    }

    /** Returns false if there is no such skipped message. */
    boolean discardSkipped(UUID id) {
        // Two operators must not both count it.
        lock(id);
        return notes().get(Note.Kind.SKIPPED, id).isPresent()
                && holdings.removals().add(removals -> removals.discardSkipped(id));
    }

    void end(UUID handle, Ending ending, Removal reason) {
        if (OneShot.isHandle(handle) && holdings.find(handle).isEmpty()) {
            return;
        }
        if (ending instanceof Ending.WithCleanup
                && holdings.find(handle).isEmpty()
                && farSide(handle).isPresent()) {
            guard.cleansUp(handle);
            // A side that is stored as closed is no dialog either.
            holdings.held(handle)
                    .or(() -> holdings.remainsOf(handle))
                    .ifPresent(remains -> remains.terminate(ending, reason));
            return;
        }
        HeldDialog dialog = dialog(handle);
        guard.ends(dialog, ending);
        dialog.end(ending, reason);
        holdings.groupOf(dialog).head(null);
    }

    public Optional<String> transmissionStatus(UUID handle) {
        Optional<HeldDialog> dialog = find(handle);
        return dialog.isPresent() && !dialog.get().isRemote()
                ? Obstacles.status(engine.router(engine.catalogs().current()), dialog.get())
                : farSide(handle).flatMap(FarSide::status);
    }

    public Optional<byte[]> groupState(UUID group) {
        guard.uses(holdings.group(group));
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
        guard.uses(holdings.group(group));
        notes().set(Note.Kind.GROUP_STATE, group, value == null ? null : new Content(value.clone(), new byte[0]));
    }

    public Savepoints savepoints() {
        return savepoints;
    }

    public OwnChanges ownChanges() {
        return new OwnChanges(holdings.dialogs(), engine.catalogs().current());
    }

    SweepStatements sweeping() {
        return new SweepStatements(engine, holdings);
    }

    List<UUID> standInsMet() {
        return holdings.standInsMet();
    }

    boolean tryLock(UUID group) {
        return holdings.group(group, Duration.ZERO).isPresent();
    }

    void lock(UUID group) {
        holdings.group(group);
    }

    /** Holds a dialog if it exists. Returns false if its group is locked. */
    boolean tryDialog(UUID handle) {
        return holdings.tryDialog(handle) == null;
    }

    /** Whether anything is left of a dialog, if only what its far broker has yet to acknowledge. */
    boolean exists(UUID handle) {
        return find(handle).isPresent() || farSide(handle).isPresent();
    }

    StoreTransaction store() {
        return holdings.store();
    }

    Notes notes() {
        return holdings.notes();
    }

    Quarantine quarantine() {
        return receiver.quarantine();
    }

    Optional<HeldDialog> held(UUID handle) {
        return holdings.held(handle);
    }

    private HeldDialog dialog(UUID handle) {
        return guard.uses(holdings.dialog(handle));
    }

    private Optional<HeldDialog> find(UUID handle) {
        return holdings.find(handle).map(guard::uses);
    }

    private Optional<FarSide> farSide(UUID handle) {
        return FarSide.of(holdings.store(), handle).map(guard::uses);
    }

    private long deadline(@Nullable Duration lifetime) {
        if (lifetime == null) {
            return Endpoint.NEVER;
        }
        if (lifetime.compareTo(MIN_LIFETIME) < 0 || lifetime.compareTo(MAX_DURATION) > 0) {
            throw new BrokerException(
                    8411, "A lifetime of " + lifetime + " is out of range. Give from one second to 68 years.");
        }
        return engine.now() + lifetime.toMillis();
    }

    private HeldGroup groupFor(NewDialog dialog) {
        if (dialog.relatedDialog() != null && dialog.group() != null) {
            throw Refusals.invalid("A new dialog can be related to a dialog or put in a group. Give only one of them.");
        }
        if (dialog.relatedDialog() != null) {
            return holdings.groupOf(holdings.dialog(dialog.relatedDialog()));
        }
        return dialog.group() != null ? holdings.group(dialog.group()) : holdings.newGroup();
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
