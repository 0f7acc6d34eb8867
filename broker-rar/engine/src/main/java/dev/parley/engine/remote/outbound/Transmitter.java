package dev.parley.engine.remote.outbound;

import static java.util.Objects.requireNonNull;

import dev.parley.DialogError;
import dev.parley.engine.link.Link;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.node.MemoryPauses;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.endpoint.TransportTransaction;
import dev.parley.engine.remote.endpoint.TransportTransactions;
import dev.parley.engine.remote.relay.Relay;
import dev.parley.engine.remote.security.DialogSecurity;
import dev.parley.engine.remote.wire.Fragment;
import dev.parley.engine.remote.wire.Segment;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.store.StoreViews;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the messages in the remote endpoints' queues. A dialog that is getting acknowledgements is read with no lock
 * and costs no write. Any other is handed to the {@link Retries}.
 */
public final class Transmitter {
    private static final Logger LOG = LoggerFactory.getLogger(Transmitter.class);
    private static final int MOST_WINDOWS = 16_384;

    /** Limits one dialog's turn, so that a large message does not hold up small ones. */
    private static final int SEGMENTS_PER_TURN = 4;

    private final TransportTransactions transactions;
    private final DialogSecurity security;
    private final Relay relay;
    private final InstantSource clock;
    private final Retries retries;
    private final TransmitScheduler scheduler = new TransmitScheduler();
    private final Map<UUID, SendWindow> windows = new LinkedHashMap<>();
    private final Set<UUID> sendingLarge = new HashSet<>();
    private final List<Retries.Request> stalled = new ArrayList<>();
    private final MemoryPauses memoryPauses = new MemoryPauses();

    /** The dialogs for whose next message the heap has run out. */
    private final Map<UUID, Long> pausedUntil = new HashMap<>();

    private final MonotonicClock pauseClock;
    private long checkedAt;

    public Transmitter(TransportTransactions transactions, DialogSecurity security, Relay relay) {
        this.transactions = transactions;
        this.security = security;
        this.relay = relay;
        clock = transactions.clock();
        pauseClock = new MonotonicClock(clock);
        retries = new Retries(transactions, security, relay);
    }

    public void wake() {
        scheduler.want();
    }

    /** Call when a dialog has received a payload, which may have acknowledged all that was sent. */
    public void heard(RemoteEndpoint remote) {
        SendWindow window = windows.get(remote.handle());
        if (window != null) {
            if (window.advance(remote, clock.millis())) {
                memoryPauses.succeeded(remote.handle());
            }
            if (window.isFullyAcknowledged() || !remote.isSending()) {
                forget(remote.handle());
            }
        }
    }

    /**
     * Returns whether there is more to do at once. All packets that arrived before {@code listenedAt} have been
     * handled.
     */
    public boolean step(long listenedAt) {
        stalled.clear();
        if (pausedUntil.values().removeIf(until -> until <= pauseClock.millis())) {
            scheduler.want();
        }
        if (scheduler.hasMore()) {
            try (TransportTransaction reads = transactions.begin()) {
                boolean honor = transactions.catalogs().current().options().honorPriority();
                scheduler.turn(reads.store(), honor, dialog -> visit(reads.store(), dialog));
            }
            relay.flush();
        }
        findOverdue(listenedAt);
        reportHeld();
        return retries.step(stalled) || scheduler.hasMore();
    }

    /** Returns false if there was no room for the dialog. */
    private boolean visit(StoreTransaction store, StoredDialog dialog) {
        UUID handle = dialog.endpoint().handle();
        SendWindow window = windows.get(handle);
        if (pausedUntil.containsKey(handle) || (window != null && window.isGathering(clock.millis()))) {
            return true;
        }
        try {
            RemoteEndpoint remote = RemoteEndpoint.read(store, dialog).orElse(null);
            if (remote == null) {
                return true;
            }
            if (!remote.isScheduled()
                    && !remote.isUnsettled(transactions.catalogs().current(), clock.millis())) {
                return send(remote);
            }
        } catch (StoreUnreachableException e) {
            throw e;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (OutOfMemory.isBehind(e)) {
                awaitMemory(handle);
                return true;
            }
            // The retries meet the same failure under the lock, and record it. The other dialogs must go on.
        }
        forget(handle);
        stalled.add(new Retries.Request(handle, Retries.Cause.SEEN, null));
        return true;
    }

    private void awaitMemory(UUID handle) {
        forget(handle);
        long pause = memoryPauses.next(handle);
        pausedUntil.put(handle, pauseClock.millis() + pause);
        LOG.warn(
                "The JVM ran out of memory while a message of dialog {} was being transmitted. It stays in the"
                        + " transmission queue, and the dialog waits {} ms. {}",
                Handles.opposite(handle),
                pause,
                OutOfMemory.remedy());
    }

    private boolean send(RemoteEndpoint remote) {
        long now = clock.millis();
        Relay.Destination destination = relay.destinationOf(remote);
        Link link = destination.link();
        SendWindow window = windows.get(remote.handle());
        if (link == null || (window == null && windows.size() >= MOST_WINDOWS)) {
            return false;
        }
        if (window == null || window.link() != link) {
            window = new SendWindow(link, remote, now);
        }
        window.advance(remote, now);
        if (window.hasRoom()) {
            fill(
                    window,
                    remote,
                    new SegmentBuilder(security, relay.router(), remote, destination.toBroker(), window.credentials()));
        }
        keepUnlessAcknowledged(remote.handle(), window);
        return true;
    }

    private void fill(SendWindow window, RemoteEndpoint remote, SegmentBuilder builder) {
        Optional<DialogError> error = remote.error();
        if (error.isPresent()) {
            relay.send(window.link(), builder.carrying(error.get()));
            window.errorSent(clock.millis());
            return;
        }
        for (int sent = 0; sent < SEGMENTS_PER_TURN; sent++) {
            Optional<Segment> segment = window.hasRoom() && fitsMemory(remote, window)
                    ? window.nextSegment(remote, builder, clock::millis)
                    : Optional.empty();
            if (segment.isEmpty()) {
                return;
            }
            relay.send(window.link(), segment.get());
        }
        scheduler.want();
    }

    /**
     * Whether the next message may be read. Large messages stay in memory while they are sent, so their total size is
     * bounded.
     */
    private boolean fitsMemory(RemoteEndpoint remote, SendWindow window) {
        if (sendingLarge.isEmpty() || window.nextRead().isEmpty()) {
            return true;
        }
        long held = reportHeld();
        StoreViews.Place before = new StoreViews.Place(
                remote.handle(), MessageBox.QUEUE, window.nextRead().getAsLong() - 1);
        return held == 0
                || transactions
                        .store()
                        .views()
                        .messages(
                                new StoreViews.Filter(remote.handle(), null, Set.of()),
                                Set.of(MessageBox.QUEUE),
                                before,
                                Budget.of(1),
                                false)
                        .stream()
                        .allMatch(next -> hasRoom(held, next.size()));
    }

    private boolean hasRoom(long held, long size) {
        return size <= Fragment.LARGEST
                || (held + size <= Fragment.MOST_HELD_BYTES
                        && (size <= Budget.SMALL_BYTES || transactions.bodies().hasRoomInTransit(size)));
    }

    /** Tells the budget how many bytes the messages that are going in fragments have, and returns that. */
    private long reportHeld() {
        long held = sendingLarge.stream()
                .mapToLong(handle -> requireNonNull(windows.get(handle)).heldBytes())
                .sum();
        transactions.bodies().inTransit(BodyBudget.Direction.OUTBOUND, held);
        return held;
    }

    private void keepUnlessAcknowledged(UUID handle, SendWindow window) {
        if (window.isFullyAcknowledged()) {
            forget(handle);
            return;
        }
        windows.put(handle, window);
        if (window.heldBytes() > 0) {
            sendingLarge.add(handle);
        } else {
            sendingLarge.remove(handle);
        }
    }

    private void forget(UUID handle) {
        windows.remove(handle);
        sendingLarge.remove(handle);
    }

    // Hands the dialogs with overdue acknowledgements to the retries. Time since {@code listenedAt} does not count, as
    // this broker spent it on its store.
    private void findOverdue(long listenedAt) {
        long now = clock.millis();
        long timeout = transactions.settings().retryDelay();
        if (Math.abs(now - checkedAt) < timeout / 8) {
            return;
        }
        checkedAt = now;
        List<UUID> overdue = windows.keySet().stream()
                .filter(handle -> {
                    long heardAt = requireNonNull(windows.get(handle)).heardAt();
                    return listenedAt - heardAt >= timeout || heardAt - now >= timeout;
                })
                .toList();
        for (UUID handle : overdue) {
            stalled.add(new Retries.Request(handle, Retries.Cause.UNACKNOWLEDGED, windows.get(handle)));
            forget(handle);
        }
    }
}
