package dev.parley.engine.inspect;

import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.model.MessageBox;
import java.util.Map;
import dev.parley.engine.remote.TransmissionChecks;
import java.util.Set;
import java.util.UUID;
import java.util.List;
import dev.parley.engine.remote.RemoteMessaging;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.store.SweepTask;
import dev.parley.engine.store.StoreTransaction;
import java.time.InstantSource;
import java.util.Optional;
import java.util.stream.LongStream;
import dev.parley.engine.catalog.Catalog;
import java.util.function.Supplier;
import dev.parley.engine.store.Budget;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.model.StoredDialog;
import java.util.LinkedHashSet;
import java.util.LinkedHashMap;
import java.util.OptionalLong;
import dev.parley.engine.model.ConversationEndpoint;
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
public TransmissionChecks checks() { return remote.get().orElseThrow().holdups(); }

/** A sample of the waiting dialogs. Of those with the same far service and status, it gives only the first. */
public List<WaitingDialog> waitingDialogs(Catalog catalog) {
    Set<UUID> handles = scheduled(catalog);
    Map<List<String>, Supplier<WaitingDialog>> distinct = reads.read(store -> {
        Map<List<String>, Supplier<WaitingDialog>> found = new LinkedHashMap<>();
        handles.forEach(handle -> store.peek(handle).ifPresent(dialog -> add(store, catalog, dialog, found)));
        return found;
    });
    // Described after the transaction has ended, because that takes another read and a pool may have one connection.
    return distinct.values().stream().map(Supplier::get).toList();
}

/** Samples each range of the keys under which the sweeper and the transmitter schedule waiting dialogs. */
private Set<UUID> scheduled(Catalog catalog) {
    Set<UUID> handles = new LinkedHashSet<>();
    // A local dialog's key is the version of the catalog with which it was last tried.
    handles.addAll(page(0, TransmissionChecks.RETRIED - 1, StoreViews.FIRST));
    handles.addAll(withKey(catalog.version()));
    handles.addAll(page(TransmissionChecks.RETRIED, TransmissionChecks.FIRST_BLOCKED - 1, StoreViews.FIRST));
    LongStream.range(TransmissionChecks.FIRST_BLOCKED, TransmissionChecks.BLOCKED)
            .forEach(key -> handles.addAll(withKey(key)));
    return handles;
}

private void add(StoreTransaction store, Catalog catalog, StoredDialog dialog, Map<List<String>, Supplier<WaitingDialog>> found) {
    ConversationEndpoint.Terms terms = dialog.endpoint().terms();
    if (RemoteEndpoint.is(dialog)) {
        TransmissionChecks.of(store, dialog)
                .ifPresent(holdup -> found.putIfAbsent(
                        List.of(holdup.far().remains().terms().farService(), holdup.status()),
                        () -> describe(catalog, terms.handle(), holdup)));
    } else if (dialog.peer() == null) {
        found.putIfAbsent(List.of(terms.farService()), () -> new WaitingDialog.Unrouted(terms.handle(), DialogTarget.of(terms)));
    }
}

private WaitingDialog describe(Catalog catalog, UUID remoteEndpoint, TransmissionChecks.Holdup holdup) {
    ConversationEndpoint.Terms own = holdup.far().remains().terms();
    boolean encrypts = own.initiator() && own.encryption() && catalog.services().has(own.service());
    return new WaitingDialog.Remote(
            own.handle(),
            DialogTarget.of(own),
            failureOf(holdup.status()), holdup.silent(),
            encrypts ? Optional.of(catalog.services().get(own.service())) : Optional.empty(),
            oldestQueuedAt(remoteEndpoint));
}

private OptionalLong oldestQueuedAt(UUID remoteEndpoint) {
    return reads.views()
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

private List<UUID> withKey(long key) {
    return HandleSample.of(clock.millis(), PAGE, after -> page(key, key, after), handle -> handle);
}

private List<UUID> page(long firstKey, long lastKey, UUID after) {
    return reads.store().tasks(SweepTask.TRANSMISSION, lastKey, new SweepTask.Item(firstKey, after), PAGE).stream()
            .map(SweepTask.Item::handle)
            .toList();
}

private static PeerFailure failureOf(String status) {
        return new PeerFailure(
                status.contains(" lacks ") ? PeerFailure.Cause.PERMISSION : status.contains("certificate") ? PeerFailure.Cause.CERTIFICATE : PeerFailure.Cause.OTHER,
                status);
    }
}
