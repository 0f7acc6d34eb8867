package dev.parley.engine.remote;

import static java.util.Objects.requireNonNull;

import dev.parley.DialogError;
import dev.parley.engine.Engine;
import dev.parley.engine.link.Link;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoredDialog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Sends what waits in the stand-ins' queues. A dialog that is getting acknowledgements is read with no lock and costs no
 * write. One that is not goes to the {@link Retries}.
 */
final class Transmitter {
    private static final int MOST_FLIGHTS = 16_384;

    /** So that a large message takes turns with the small ones. */
    private static final int PARCELS_PER_TURN = 4;

    private final Engine engine;
    private final Relay relay;
    private final Retries retries;
    private final Rounds rounds = new Rounds();
    private final Map<UUID, Flight> flights = new LinkedHashMap<>();
    private final Set<UUID> sendingLarge = new HashSet<>();
    private final List<Retries.Call> troubled = new ArrayList<>();
    private long checkedAt;

    Transmitter(Engine engine, Relay relay) {
        this.engine = engine;
        this.relay = relay;
        retries = new Retries(engine, relay);
    }

    void wake() {
        rounds.want();
    }

    /** The dialog has had a letter, which may have been the last acknowledgement. */
    void heard(StandIn standIn) {
        Flight flight = flights.get(standIn.handle());
        if (flight != null) {
            flight.hear(standIn, engine.now());
            if (flight.hasLanded() || !standIn.isSending()) {
                forget(standIn.handle());
            }
        }
    }

    /** Returns whether there is more to do at once. What had come by {@code listenedAt} has been heard. */
    boolean step(long listenedAt) {
        troubled.clear();
        if (rounds.hasMore()) {
            try (Ledger reads = new Ledger(engine)) {
                boolean honor = engine.catalogs().current().switches().honorPriority();
                rounds.turn(reads.store(), honor, dialog -> visit(reads.store(), dialog));
            }
            relay.flush();
        }
        findOverdue(listenedAt);
        return retries.step(troubled) || rounds.hasMore();
    }

    /** Returns false if there was no room for the dialog. */
    private boolean visit(StoreTransaction store, StoredDialog dialog) {
        UUID handle = dialog.endpoint().handle();
        Flight flight = flights.get(handle);
        if (flight != null && flight.isGathering(engine.now())) {
            return true;
        }
        try {
            StandIn standIn = StandIn.read(store, dialog).orElse(null);
            if (standIn == null) {
                return true;
            }
            if (!standIn.isScheduled() && !standIn.isUnsettled(engine.catalogs().current(), engine.now())) {
                return send(standIn);
            }
        } catch (StoreUnreachableException e) {
            throw e;
        } catch (RuntimeException e) {
            // The retries meet it again under the lock, and record it. The other dialogs must go on.
        }
        forget(handle);
        troubled.add(new Retries.Call(handle, Retries.Cause.SEEN, null));
        return true;
    }

    private boolean send(StandIn standIn) {
        long now = engine.now();
        Relay.Course course = relay.courseOf(standIn);
        Link link = course.link();
        Flight flight = flights.get(standIn.handle());
        if (link == null || (flight == null && flights.size() >= MOST_FLIGHTS)) {
            return false;
        }
        if (flight == null || flight.link() != link) {
            flight = new Flight(link, standIn, now);
        }
        flight.hear(standIn, now);
        if (flight.hasRoom()) {
            fill(flight, standIn, new Letters(engine, standIn, course.toBroker(), flight.credentials()));
        }
        forgetIfLanded(standIn.handle(), flight);
        return true;
    }

    private void fill(Flight flight, StandIn standIn, Letters letters) {
        Optional<DialogError> error = standIn.error();
        if (error.isPresent()) {
            relay.send(flight.link(), letters.carrying(error.get()));
            flight.errorSent(engine.now());
            return;
        }
        for (int sent = 0; sent < PARCELS_PER_TURN; sent++) {
            Optional<Parcel> parcel = flight.hasRoom() && fitsMemory(standIn, flight)
                    ? flight.nextParcel(standIn, letters, engine::now)
                    : Optional.empty();
            if (parcel.isEmpty()) {
                return;
            }
            relay.send(flight.link(), parcel.get());
        }
        rounds.want();
    }

    /** Large messages are held in memory while they go, so beyond a bound they take turns. */
    private boolean fitsMemory(StandIn standIn, Flight flight) {
        if (sendingLarge.isEmpty() || flight.nextRead().isEmpty()) {
            return true;
        }
        long held = sendingLarge.stream()
                .mapToLong(handle -> requireNonNull(flights.get(handle)).heldBytes())
                .sum();
        StoreViews.Place before = new StoreViews.Place(
                standIn.handle(), Box.QUEUE, flight.nextRead().getAsLong() - 1);
        return held == 0
                || engine
                        .store()
                        .views()
                        .messages(
                                new StoreViews.Filter(standIn.handle(), null, Set.of()),
                                Set.of(Box.QUEUE),
                                before,
                                Budget.of(1),
                                false)
                        .stream()
                        .allMatch(next -> next.size() <= Piece.LARGEST || held + next.size() <= Reassembly.MOST_BYTES);
    }

    private void forgetIfLanded(UUID handle, Flight flight) {
        if (flight.hasLanded()) {
            forget(handle);
            return;
        }
        flights.put(handle, flight);
        if (flight.heldBytes() > 0) {
            sendingLarge.add(handle);
        } else {
            sendingLarge.remove(handle);
        }
    }

    private void forget(UUID handle) {
        flights.remove(handle);
        sendingLarge.remove(handle);
    }

    // The time that this broker has since spent on its store is not the far broker's silence.
    private void findOverdue(long listenedAt) {
        long now = engine.now();
        long patience = engine.limits().pace().retryDelay();
        if (Math.abs(now - checkedAt) < patience / 8) {
            return;
        }
        checkedAt = now;
        List<UUID> overdue = flights.keySet().stream()
                .filter(handle -> {
                    long heardAt = requireNonNull(flights.get(handle)).heardAt();
                    return listenedAt - heardAt >= patience || heardAt - now >= patience;
                })
                .toList();
        for (UUID handle : overdue) {
            troubled.add(new Retries.Call(handle, Retries.Cause.UNACKNOWLEDGED, flights.get(handle)));
            forget(handle);
        }
    }
}
