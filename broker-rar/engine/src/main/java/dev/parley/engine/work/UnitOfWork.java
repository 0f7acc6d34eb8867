package dev.parley.engine.work;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.admission.Quotas;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Index;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.dialog.CatalogReconciler;
import dev.parley.engine.dialog.Closing;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.removal.SetAsideIds;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.GroupLock;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.table.Tables;
import dev.parley.engine.undo.UndoLog;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The groups that one transaction has locked and the dialogs that it has touched: its buffer of changes. */
public final class UnitOfWork {

    private final StoreTransaction store;
    private final GroupHolders.Holder owner;
    private final GroupHolders holders;
    private final Catalogs catalogs;
    private final InstantSource clock;
    private final Supplier<UUID> ids;
    private final SetAsideIds setAsideIds;
    private final Map<UUID, HeldGroup> groups = new LinkedHashMap<>();
    private final Map<UUID, HeldDialog> dialogs = new LinkedHashMap<>();
    private final List<UUID> remotesMet = new ArrayList<>(0);
    private final List<Consumer<Removals>> removals = new ArrayList<>(0);
    private final Map<Integer, Integer> groupsByService = new HashMap<>();
    private final UndoLog undo = new UndoLog();
    private final Consumer<HeldDialog> beforeChange = this::beforeChange;
    private DueNotices notices = new DueNotices(dialogs);
    private boolean catalogChecked;
    private RowBuffer rows;
    private PendingSends posts = new PendingSends(undo);
    private AppliedRequests requests = new AppliedRequests(undo);
    private Quotas quotas;

    public UnitOfWork(
            StoreTransaction store,
            GroupHolders.Holder owner,
            GroupHolders holders,
            Catalogs catalogs,
            InstantSource clock,
            Supplier<UUID> ids) {
        this.store = store;
        this.owner = owner;
        this.holders = holders;
        this.catalogs = catalogs;
        this.clock = clock;
        this.ids = ids;
        setAsideIds = new SetAsideIds(store, ids);
        rows = new RowBuffer(store, undo);
        quotas = new Quotas(store, undo);
    }

    public long now() {
        return clock.millis();
    }

    public UUID newId() {
        return ids.get();
    }

    /** The newest catalog that this node has seen. */
    public Catalog catalog() {
        return catalogs.current();
    }

    public Router router(Catalog catalog) {
        return catalogs.router(catalog, now());
    }

    Removals newRemovals(Changes changes) {
        return new Removals(store, changes, catalogs, clock, ids, setAsideIds);
    }

    public UUID newSetAsideId() {
        return setAsideIds.next();
    }

    public GroupHolders.Holder owner() {
        return owner;
    }

    public GroupHolders holders() {
        return holders;
    }

    public StoreTransaction store() {
        return store;
    }

    public Map<UUID, HeldGroup> groups() {
        return groups;
    }

    public Collection<HeldDialog> dialogs() {
        return dialogs.values();
    }

    public RowBuffer rows() {
        return rows;
    }

    /** Every change to the buffer is recorded here. Undoing a read forgets the dialog, and its group stays locked. */
    public UndoLog undo() {
        return undo;
    }

    /** Has the commit run the removal of a single message. */
    public void removeAtCommit(Consumer<Removals> removal) {
        undo.append(removals, removal);
    }

    List<Consumer<Removals>> removals() {
        return removals;
    }

    /** A held dialog of these services that has a Timer or an Error of its own to read, and passes the test. */
    public Optional<HeldDialog> withNotice(Set<Integer> services, Predicate<HeldDialog> test) {
        return notices.first(services, now(), test);
    }

    public Quotas quotas() {
        return quotas;
    }

    public PendingSends posts() {
        return posts;
    }

    public AppliedRequests requests() {
        return requests;
    }

    /** An object that a statement names. */
    public <T extends CatalogObject> T lookUp(
            Function<Catalog, Index<String, T>> kind, String name, int errorNumber, String noun) {
        return kind.apply(catalog(catalog -> kind.apply(catalog).find(name).isPresent()))
                .require(name, errorNumber, noun);
    }

    /**
     * Refreshes the catalog before an endpoint is made, or a change that this node has missed would be applied to the
     * new dialog. Taking a lock has the same effect.
     */
    public void checkCatalog() {
        if (groups.isEmpty() && !catalogChecked) {
            store.refreshCatalog();
            catalogChecked = true;
        }
    }

    /** The catalog as it is stored now. */
    public Catalog latestCatalog() {
        store.refreshCatalog();
        catalogChecked = true;
        return catalogs.current();
    }

    /** The catalog, read again from the store unless this node's copy satisfies the caller: it may be behind. */
    public Catalog catalog(Predicate<Catalog> sufficient) {
        Catalog catalog = catalogs.current();
        if (sufficient.test(catalog)) {
            return catalog;
        }
        store.refreshCatalog();
        return catalogs.current();
    }

    /** Locks a dialog's group, waiting for it if need be. */
    public HeldDialog dialog(UUID handle) {
        return find(handle).orElseThrow(() -> BrokerErrors.noSuchDialog(handle));
    }

    /** As {@link #dialog}, but empty if there is no such dialog. */
    public Optional<HeldDialog> find(UUID handle) {
        // The dialog can move to another group while this waits for the first.
        UUID busy = tryDialog(handle);
        while (busy != null) {
            awaitGroup(busy);
            busy = tryDialog(handle);
        }
        return held(handle).filter(dialog -> !dialog.isClosed());
    }

    /**
     * Locks and loads the dialog, if it exists and is free. Returns its group's id if another transaction holds that,
     * and otherwise null.
     */
    public @Nullable UUID tryDialog(UUID handle) {
        if (dialogs.containsKey(handle)) {
            return null;
        }
        return take(handle, store.tryLockDialog(handle)) instanceof DialogLock.Busy busy ? busy.group() : null;
    }

    /** Locks and loads a dialog that is not held yet, if it is free and no request from SQL waits for it. */
    public DialogLock tryDialogUnlessRequested(UUID handle) {
        return take(handle, store.tryLockDialogUnlessRequested(handle));
    }

    /** Locks and loads the dialog of a waiting message, unless that has a mark other than the known one. */
    public DialogLock tryDialogUnlessMarked(Span message, long knownMark, Predicate<UUID> heldBack) {
        DialogLock lock = store.tryLockUnlessMarked(message, knownMark);
        return lock instanceof DialogLock.Locked locked
                        && unlockIf(locked.dialog().endpoint().group(), heldBack)
                ? new DialogLock.Busy(locked.dialog().endpoint().group())
                : take(message.handle(), lock);
    }

    /**
     * Frees a group that a search has just locked, if the store can. Its last holder may have held it back since the
     * search began, and be about to lock it again.
     */
    public boolean unlockIf(UUID group, Predicate<UUID> heldBack) {
        return !groups.containsKey(group) && heldBack.test(group) && store.tryUnlock(group);
    }

    private DialogLock take(UUID handle, DialogLock lock) {
        if (lock instanceof DialogLock.Locked locked) {
            if (RemoteEndpoint.is(locked.dialog())) {
                remotesMet.add(handle);
            } else {
                adopt(locked.dialog());
            }
        }
        return lock;
    }

    /**
     * The remote endpoints that {@link #tryDialog} has locked. They are not loaded, as statements must not see them as
     * dialogs.
     */
    public List<UUID> remotesMet() {
        return remotesMet;
    }

    /** Locks the remote endpoint of a dialog whose local side is deleted. Empty if that has been deleted too. */
    public Optional<HeldDialog> lockRemoteEndpointOf(UUID handle) {
        UUID remote = Handles.opposite(handle);

        group(remote);
        return store.tryLockDialog(remote) instanceof DialogLock.Locked locked
                ? Optional.of(adopt(locked.dialog()))
                : Optional.empty();
    }

    public Optional<HeldDialog> held(UUID handle) {
        return Optional.ofNullable(dialogs.get(handle));
    }

    /** Whether this transaction has the lock of a dialog's far side, or of its remote endpoint. */
    boolean holdsFarSideOf(HeldDialog dialog) {
        UUID far = dialog.terms().farHandle();
        return dialogs.containsKey(far) || remotesMet.contains(far);
    }

    /** Locks a group id, waiting for it if need be. */
    public HeldGroup group(UUID id) {
        GroupHolders.Holder holder = holders.of(id);
        return holder == null || holder == owner ? holders.lock(id, wait -> group(id, wait)) : awaitGroup(id);
    }

    private HeldGroup awaitGroup(UUID id) {
        return holders.await(id, owner, wait -> group(id, wait));
    }

    /** Locks a group id if it is free. */
    public boolean tryLock(UUID id) {
        return group(id, Duration.ZERO).isPresent();
    }

    public Optional<HeldGroup> group(UUID id, Duration wait) {
        HeldGroup held = groups.get(id);
        if (held != null) {
            return Optional.of(held);
        }
        GroupLock lock = store.lockGroup(id, wait);
        return lock.acquired() ? Optional.of(hold(id, lock.service())) : Optional.empty();
    }

    public HeldGroup newGroup() {
        UUID id = ids.get();
        store.lockNewGroup(id);
        return hold(id, null);
    }

    public HeldGroup groupOf(HeldDialog dialog) {
        return requireNonNull(groups.get(dialog.group()));
    }

    /** Takes in a dialog that was read under its group's lock, unless this transaction already has its own version. */
    HeldDialog adopt(StoredDialog stored) {
        ConversationEndpoint endpoint = stored.endpoint();
        HeldDialog dialog = dialogs.get(endpoint.handle());
        if (dialog == null) {
            dialog = HeldDialog.loaded(stored);
            if (dialog.isClosed()) {
                dialog.resume(Closing.of(
                        rows.get(Tables.CLOSING_ENDPOINT, endpoint.handle()).orElseThrow()));
            }
            CatalogReconciler.apply(catalogs.current(), dialog, clock.millis());
            dialog.catchUp(clock.millis());
            hold(endpoint.group(), endpoint.terms().service());
            add(dialog);
        }
        return dialog;
    }

    public void add(HeldDialog dialog) {
        undo.put(dialogs, dialog.terms().handle(), dialog);
        dialog.observe(beforeChange);
        notices.changed(dialog);
        groupOf(dialog).add(dialog);
    }

    /** Refuses a group that another transaction of this thread holds. */
    public void refuseSelfDeadlock(UUID group) {
        holders.refuseSelfDeadlock(group, owner);
    }

    /** Whether another transaction of this node holds the group. Those of other nodes are not known. */
    public boolean isHeldByAnother(UUID group) {
        GroupHolders.Holder holder = holders.of(group);
        return holder != null && !holder.mayHaveBeenForced() && !groups.containsKey(group);
    }

    /** Whether searches must pass over the group. A transaction that holds it already can go on with it. */
    public boolean isReservedForOthers(UUID group) {
        return holders.reserved().contains(group) && !groups.containsKey(group);
    }

    /** Drops the buffer once it has been written, and keeps the locks. Dialogs are read again when next needed. */
    public void written() {
        groups.replaceAll((id, group) -> new HeldGroup(id, group.service(), undo));
        dialogs.clear();
        rows = new RowBuffer(store, undo);
        quotas = new Quotas(store, undo);
        posts = new PendingSends(undo);
        requests = new AppliedRequests(undo);
        notices = new DueNotices(dialogs);
        removals.clear();
    }

    /** Drops the buffer, once the store has freed the locks. */
    public void clear() {
        groups.keySet().forEach(group -> holders.remove(group, owner));
        groupsByService.forEach((service, count) -> holders.count(service, -count));
        groupsByService.clear();
        groups.clear();
        undo.clear();
        written();
    }

    private void beforeChange(HeldDialog dialog) {
        notices.changed(dialog);
        if (undo.isRecording()) {
            HeldDialog snapshot = dialog.snapshot();
            undo.onRollback(() -> {
                dialog.restore(snapshot);
                notices.changed(dialog);
                groupOf(dialog).head(null);
            });
        }
    }

    private HeldGroup hold(UUID id, @Nullable Integer service) {
        holders.add(id, owner);
        if (service != null && !groups.containsKey(id)) {
            groupsByService.merge(service, 1, Integer::sum);
            holders.count(service, 1);
        }
        return groups.computeIfAbsent(id, unused -> new HeldGroup(id, service, undo));
    }
}
