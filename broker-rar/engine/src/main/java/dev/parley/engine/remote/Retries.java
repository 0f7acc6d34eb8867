package dev.parley.engine.remote;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.Engine;
import dev.parley.engine.link.Link;
import dev.parley.engine.store.Chore;
import dev.parley.engine.store.StoreViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Looks after the dialogs that cannot just go on sending. Each is given a status and a key, and its messages are hidden
 * from the {@link Transmitter} until an acknowledgement comes. One that is blocked costs nothing while nothing changes.
 */
final class Retries {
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

    record Call(UUID standIn, Cause cause, @Nullable Flight flight) {}

    private final Engine engine;
    private final Relay relay;
    private final Pace pace;
    private Chore.@Nullable Item due;
    private Chore.@Nullable Item rescan;
    private boolean changed;
    private long catalogVersion = -1;
    private long polledAt;
    private long rescannedAt;

    Retries(Engine engine, Relay relay) {
        this.engine = engine;
        this.relay = relay;
        pace = engine.limits().pace();
    }

    static boolean areScheduled(Engine engine) {
        return !engine.store()
                .chores(Chore.TRANSMISSION, StandIn.BLOCKED, from(StandIn.RETRY_KEYS), 1)
                .isEmpty();
    }

    /** Returns whether there is more to do at once. */
    boolean step(List<Call> troubled) {
        long now = engine.now();
        List<Call> calls = new ArrayList<>(troubled);
        if (due != null || Math.abs(now - polledAt) >= pace.retryDelay() / 8) {
            polledAt = now;
            due = page(StandIn.RETRY_KEYS + now, requireNonNullElse(due, from(StandIn.RETRY_KEYS)), Cause.DUE, calls);
        }
        startRescan(now);
        if (rescan != null) {
            rescan = page(StandIn.BLOCKED, rescan, Cause.CHANGE, calls);
            rescannedAt = now;
        }
        Batches.each(calls, Call::standIn, Ledger.capacity(engine), this::commit);
        return due != null || rescan != null;
    }

    // Time alone can clear the way too, as when a certificate becomes valid.
    private void startRescan(long now) {
        long version = engine.catalogs().current().version();
        changed |= relay.haveAwaitedLinksChanged();
        if (rescan == null
                && (changed || version != catalogVersion || Math.abs(now - rescannedAt) >= pace.longestDelay())) {
            rescan = from(StandIn.FIRST_BLOCKED);
            if (version != catalogVersion) {
                rescan = from(StandIn.RETRY_KEYS + now + pace.retryDelay());
            }
            catalogVersion = version;
            changed = false;
            relay.forgetAwaitedLinks();
        }
    }

    private Chore.@Nullable Item page(long upTo, Chore.Item after, Cause cause, List<Call> calls) {
        List<Chore.Item> page = engine.store().chores(Chore.TRANSMISSION, upTo, after, PAGE);
        page.forEach(item -> calls.add(new Call(item.handle(), cause, null)));
        return page.size() < PAGE ? null : page.get(PAGE - 1);
    }

    private void commit(List<Call> calls) {
        try (Ledger ledger = new Ledger(engine)) {
            for (Call call : calls) {
                Ledger.Entry entry = ledger.lock(call.standIn());
                if (entry instanceof Ledger.Held held
                        && !held.standIn().isSettingAside()
                        && (!held.standIn().isOver() || held.standIn().awaitsConfirmation())) {
                    tend(ledger, held.standIn(), call);
                }
                changed |= entry == Ledger.Absent.BUSY && call.cause() == Cause.CHANGE;
            }
            ledger.commit();
        }
        relay.flush();
    }

    private void tend(Ledger ledger, StandIn standIn, Call call) {
        Flight flight = call.flight();
        if (flight != null && flight.hear(standIn, engine.now())) {
            // The acknowledgement has come to another node.
            ledger.wakeTransmitter();
        } else if (!standIn.isSending() && standIn.own() != null) {
            standIn.block(
                    "The far side has ended, or the dialog has failed, so what is unacknowledged is set aside when this side ends.");
        } else if (wantsRetry(standIn, call.cause())) {
            LinkState state = standIn.state();
            state.attempts = call.cause() == Cause.SEEN || call.cause() == Cause.CHANGE ? 0 : state.attempts + 1;
            try {
                retry(standIn);
            } catch (HeldUpException e) {
                standIn.block(e.reason());
            }
        }
        if (call.cause() == Cause.SEEN && standIn.isScheduled()) {
            standIn.schedule(standIn.retryKey());
        }
    }

    private boolean wantsRetry(StandIn standIn, Cause cause) {
        long dueIn = standIn.retryKey() - StandIn.RETRY_KEYS - engine.now();
        return switch (cause) {
            case SEEN, UNACKNOWLEDGED -> !standIn.isScheduled();
            case DUE -> dueIn <= 0;
            case CHANGE -> standIn.isScheduled() && dueIn > pace.retryDelay();
        };
    }

    /** Sends one parcel. The rest follow once that is acknowledged. */
    private void retry(StandIn standIn) {
        long now = engine.now();
        Relay.Course course = relay.courseOf(standIn);
        Link link = course.link();
        if (link == null) {
            throw new HeldUpException(relay.await(course));
        }
        Letters letters = new Letters(engine, standIn, course.toBroker(), Parcel.NO_CREDENTIALS);
        Optional<Parcel> parcel = standIn.isSending()
                ? standIn.error()
                        .map(letters::carrying)
                        .or(() -> new Flight(link, standIn, now).nextParcel(standIn, letters, engine::now))
                : Optional.of(letters.probe());
        if (parcel.isEmpty()) {
            standIn.resume();
            return;
        }
        relay.send(link, parcel.get());
        standIn.state().obstacle = null;
        standIn.schedule(StandIn.RETRY_KEYS + now + pace.delayAfter(standIn.state().attempts));
    }

    private static Chore.Item from(long key) {
        return new Chore.Item(key, StoreViews.FIRST);
    }
}
