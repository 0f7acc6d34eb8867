package dev.parley.engine.remote.outbound;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.link.Link;
import dev.parley.engine.link.WaitReason;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.remote.endpoint.Batches;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.endpoint.RemoteState;
import dev.parley.engine.remote.endpoint.TransportTransaction;
import dev.parley.engine.remote.endpoint.TransportTransactions;
import dev.parley.engine.remote.relay.Relay;
import dev.parley.engine.remote.security.BlockedException;
import dev.parley.engine.remote.security.DialogSecurity;
import dev.parley.engine.remote.wire.Segment;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.SweepTask;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Handles the dialogs that are blocked or get no acknowledgement. Each is given a transmission status, and a retry time
 * or a reason to wait. Its messages are hidden from the {@link Transmitter} until an acknowledgement comes. A blocked
 * dialog costs nothing while nothing changes.
 */
public final class Retries {
    private static final int PAGE = 256;

    /** Why a dialog is looked at. */
    enum Cause {
        /** The transmitter has seen its messages, and could not send them. */
        SEEN,
        UNACKNOWLEDGED,
        DUE,
        /** Definitions or links have changed. */
        CHANGE
    }

    record Request(UUID remote, Cause cause, @Nullable SendWindow window) {}

    private final TransportTransactions transactions;
    private final DialogSecurity security;
    private final Relay relay;
    private final Store store;
    private final InstantSource clock;
    private final TransportSettings settings;

    // The cursors of the three searches; each is null while its search is not running.
    private SweepTask.@Nullable Item due;
    private SweepTask.@Nullable Item notYetDue;
    private SweepTask.@Nullable Item blocked;

    private boolean changed;
    private long catalogVersion = -1;
    private long polledAt;
    private long rescannedAt;

    Retries(TransportTransactions transactions, DialogSecurity security, Relay relay) {
        this.transactions = transactions;
        this.security = security;
        this.relay = relay;
        store = transactions.store();
        clock = transactions.clock();
        settings = transactions.settings();
    }

    public static boolean areScheduled(Store store) {
        return Stream.of(SweepTask.RETRY, SweepTask.BLOCKED)
                .anyMatch(task -> !store.tasks(task, Long.MAX_VALUE, null, 1).isEmpty());
    }

    /** Returns whether there is more to do at once. */
    boolean step(List<Request> stalled) {
        long now = clock.millis();
        List<Request> requests = new ArrayList<>(stalled);
        if (due != null || Math.abs(now - polledAt) >= settings.retryDelay() / 8) {
            polledAt = now;
            due = page(SweepTask.RETRY, now, requireNonNullElse(due, from(Long.MIN_VALUE)), Cause.DUE, requests);
        }
        startRescan(now);
        if (notYetDue != null) {
            notYetDue = page(SweepTask.RETRY, Long.MAX_VALUE, notYetDue, Cause.CHANGE, requests);
        }
        if (notYetDue == null && blocked != null) {
            blocked = page(SweepTask.BLOCKED, Long.MAX_VALUE, blocked, Cause.CHANGE, requests);
            rescannedAt = now;
        }
        Batches.each(requests, Request::remote, transactions.capacity(), this::commit);
        return due != null || blocked != null;
    }

    // Starts to recheck the blocked dialogs after a change. It also does so at intervals, as time alone can unblock
    // one: a certificate may become valid.
    private void startRescan(long now) {
        long version = transactions.catalogs().current().version();
        changed |= relay.haveAwaitedLinksChanged();
        if (blocked == null
                && (changed || version != catalogVersion || Math.abs(now - rescannedAt) >= settings.longestDelay())) {
            blocked = from(Long.MIN_VALUE);
            if (version != catalogVersion) {
                notYetDue = from(now + settings.retryDelay());
            }
            catalogVersion = version;
            changed = false;
            relay.forgetAwaitedLinks();
        }
    }

    private SweepTask.@Nullable Item page(
            SweepTask task, long upTo, SweepTask.Item after, Cause cause, List<Request> requests) {
        List<SweepTask.Item> page = store.tasks(task, upTo, after, PAGE);
        page.forEach(item -> requests.add(new Request(item.handle(), cause, null)));
        return page.size() < PAGE ? null : page.get(PAGE - 1);
    }

    private void commit(List<Request> requests) {
        try (TransportTransaction transaction = transactions.begin()) {
            for (Request request : requests) {
                TransportTransaction.Entry entry = transaction.lock(request.remote());
                if (entry instanceof TransportTransaction.Held held
                        && !held.remote().isSettingAside()
                        && (!held.remote().isOver() || held.remote().awaitsConfirmation())) {
                    process(transaction, held.remote(), request);
                }
                changed |= entry == TransportTransaction.Absent.BUSY && request.cause() == Cause.CHANGE;
            }
            transaction.commit();
        }
        relay.flush();
    }

    private void process(TransportTransaction transaction, RemoteEndpoint remote, Request request) {
        SendWindow window = request.window();
        if (window != null && window.advance(remote, clock.millis())) {
            // The acknowledgement has come to another node.
            transaction.wakeTransmitter();
        } else if (!remote.isSending() && remote.own() != null) {
            remote.block(
                    WaitReason.OTHER,
                    "The far side has ended, or the dialog has failed, so what is unacknowledged is set aside when this side ends.");
        } else if (wantsRetry(remote, request.cause())) {
            RemoteState state = remote.state();
            state.attempts = request.cause() == Cause.SEEN || request.cause() == Cause.CHANGE ? 0 : state.attempts + 1;
            try {
                retry(remote);
            } catch (BlockedException e) {
                remote.block(e.waitReason(), e.reason());
            }
        }
        if (request.cause() == Cause.SEEN) {
            remote.hideAgain();
        }
    }

    private boolean wantsRetry(RemoteEndpoint remote, Cause cause) {
        Long retryAt = remote.state().retryAt;
        long dueIn = retryAt == null ? Long.MAX_VALUE : retryAt - clock.millis();
        return switch (cause) {
            case SEEN, UNACKNOWLEDGED -> !remote.isScheduled();
            case DUE -> dueIn <= 0;
            case CHANGE -> remote.isScheduled() && dueIn > settings.retryDelay();
        };
    }

    /** Sends one segment. The rest follow once that is acknowledged. */
    private void retry(RemoteEndpoint remote) {
        long now = clock.millis();
        Relay.Destination destination = relay.destinationOf(remote);
        Link link = destination.link();
        if (link == null) {
            throw relay.await(destination);
        }
        SegmentBuilder builder =
                new SegmentBuilder(security, relay.router(), remote, destination.toBroker(), Segment.NO_CREDENTIALS);
        Optional<Segment> segment = remote.isSending()
                ? remote.error()
                        .map(builder::carrying)
                        .or(() -> new SendWindow(link, remote, now).nextSegment(remote, builder, clock::millis))
                : Optional.of(builder.probe());
        if (segment.isEmpty()) {
            remote.resume();
            return;
        }
        relay.send(link, segment.get());
        remote.state().obstacle = null;
        remote.retryAt(now + settings.delayAfter(remote.state().attempts));
    }

    private static SweepTask.Item from(long key) {
        return new SweepTask.Item(key, StoreViews.FIRST);
    }
}
