package dev.parley.engine.inspect;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.remote.RemoteMessaging;
import dev.parley.engine.remote.TransmissionChecks;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.SweepTask;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Finds the dialogs whose messages wait in the transmission queue. Each read is bounded. Thread-safe. */
public final class TransmissionInspector {
    private static final int PAGE = 16;

    private final StoreReads reads;
    private final InstantSource clock;
    private final Supplier<Optional<RemoteMessaging>> remote;

    public TransmissionInspector(StoreReads reads, InstantSource clock, Supplier<Optional<RemoteMessaging>> remote) {
        this.reads = reads;
        this.clock = clock;
        this.remote = remote;
    }

    /** The checks of the endpoint, certificates and connections. */
    public TransmissionChecks checks() {
        return remote.get().orElseThrow().checks();
    }

    /** A sample of the waiting dialogs. Of those with the same far service and status, it gives only the first. */
    public List<WaitingDialog> waitingDialogs(Catalog catalog) {
        Set<UUID> handles = scheduled(catalog);
        Map<List<String>, Supplier<WaitingDialog>> distinct = reads.read(store -> {
            Map<List<String>, Supplier<WaitingDialog>> found = new LinkedHashMap<>();
            handles.forEach(handle -> store.peek(handle).ifPresent(dialog -> add(store, catalog, dialog, found)));
            return found;
        });
        // The dialogs are described after the transaction, because that takes another connection and a pool may have
        // only one.
        return distinct.values().stream().map(Supplier::get).toList();
    }

    /** Samples the handles of waiting dialogs, from each task under which the sweeper or the transmitter lists them. */
    private Set<UUID> scheduled(Catalog catalog) {
        Set<UUID> handles = new LinkedHashSet<>();
        // A local dialog's key is the version of the catalog with which it was last tried.
        handles.addAll(page(SweepTask.TRANSMISSION, 0, Long.MAX_VALUE, StoreViews.FIRST));
        handles.addAll(withKey(SweepTask.TRANSMISSION, catalog.version()));
        handles.addAll(page(SweepTask.RETRY, Long.MIN_VALUE, Long.MAX_VALUE, StoreViews.FIRST));
        LongStream.range(0, Rank.FIRST.priority()).forEach(rank -> handles.addAll(withKey(SweepTask.BLOCKED, rank)));
        return handles;
    }

    private void add(
            StoreTransaction store,
            Catalog catalog,
            StoredDialog dialog,
            Map<List<String>, Supplier<WaitingDialog>> found) {
        ConversationEndpoint.Terms terms = dialog.endpoint().terms();
        if (RemoteEndpoint.is(dialog)) {
            TransmissionChecks.of(store, dialog)
                    .ifPresent(wait -> found.putIfAbsent(
                            List.of(
                                    wait.far().ownSide().terms().farService(),
                                    wait.status().reason()),
                            () -> describe(catalog, terms.handle(), wait)));
        } else if (dialog.peer() == null) {
            found.putIfAbsent(
                    List.of(terms.farService()),
                    () -> new WaitingDialog.Unrouted(terms.handle(), DialogTarget.of(terms)));
        }
    }

    private WaitingDialog describe(Catalog catalog, UUID remoteEndpoint, TransmissionChecks.Wait wait) {
        ConversationEndpoint.Terms own = wait.far().ownSide().terms();
        boolean encrypts =
                own.initiator() && own.encryption() && catalog.services().has(own.service());
        return new WaitingDialog.Remote(
                own.handle(),
                DialogTarget.of(own),
                wait.status(),
                wait.silent(),
                encrypts ? Optional.of(catalog.services().get(own.service())) : Optional.empty(),
                oldestQueuedAt(remoteEndpoint));
    }

    private OptionalLong oldestQueuedAt(UUID remoteEndpoint) {
        return reads
                .views()
                .messages(
                        new StoreViews.Filter(remoteEndpoint, null, Set.of()),
                        Set.of(MessageBox.QUEUE),
                        StoreViews.Place.START,
                        Budget.of(1),
                        false)
                .stream()
                .mapToLong(first -> first.message().enqueuedAt())
                .min();
    }

    private List<UUID> withKey(SweepTask task, long key) {
        return HandleSample.of(clock.millis(), PAGE, after -> page(task, key, key, after), handle -> handle);
    }

    private List<UUID> page(SweepTask task, long firstKey, long lastKey, UUID after) {
        return reads.store().tasks(task, lastKey, new SweepTask.Item(firstKey, after), PAGE).stream()
                .map(SweepTask.Item::handle)
                .toList();
    }
}
