package dev.parley.engine.remote;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.Admission;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Access;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Contract;
import dev.parley.engine.catalog.Service;
import dev.parley.engine.link.Link;
import dev.parley.engine.store.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the parcels that are for this broker, many to a commit, and answers them once that is on disk. */
final class Arrivals {
    private static final Logger LOG = LoggerFactory.getLogger(Arrivals.class);
    private static final int MOST_DEFERRALS = 100;

    /** A parcel, the link that it came on, and how often its dialog has been locked. */
    record Arrival(Link from, Parcel parcel, int deferrals) {}

    private final Engine engine;
    private final Relay relay;
    private final Consumer<StandIn> heard;
    private final Reassembly reassembly;
    private final List<Runnable> afterCommit = new ArrayList<>();
    private List<Arrival> deferred = new ArrayList<>();

    /** {@code heard} is given each dialog that has had a letter. */
    Arrivals(Engine engine, Relay relay, Consumer<StandIn> heard) {
        this.engine = engine;
        this.relay = relay;
        this.heard = heard;
        reassembly = new Reassembly(engine.limits().pace());
    }

    boolean hasDeferred() {
        return !deferred.isEmpty();
    }

    void take(List<Arrival> fresh) {
        reassembly.expire(engine.now());
        List<Arrival> all = deferred;
        all.addAll(fresh);
        deferred = new ArrayList<>();
        Batches.each(all, arrival -> arrival.parcel().label().standIn(), Ledger.capacity(engine), this::commit);
    }

    private void commit(List<Arrival> batch) {
        try (Ledger ledger = new Ledger(engine)) {
            batch.forEach(arrival -> takeOrSayWhy(ledger, arrival));
            ledger.commit();
            afterCommit.forEach(Runnable::run);
        } finally {
            afterCommit.clear();
        }
    }

    private void takeOrSayWhy(Ledger ledger, Arrival arrival) {
        try {
            take(ledger, arrival);
        } catch (HeldUpException e) {
            afterCommit.add(() -> relay.drop(arrival, e.reason()));
        } catch (WireReader.MalformedException e) {
            afterCommit.add(() -> relay.drop(arrival, "A letter is malformed: " + e.getMessage() + "."));
        }
    }

    private void take(Ledger ledger, Arrival arrival) {
        Parcel parcel = arrival.parcel();
        Ledger.Entry entry = ledger.lock(parcel.label().standIn());
        if (entry == Ledger.Absent.BUSY) {
            defer(arrival);
        } else if (parcel.form() == Parcel.Form.NOTICE) {
            if (entry instanceof Ledger.Held held && held.standIn().isSending()) {
                held.standIn().state().notice = parcel.noticeText();
            }
        } else if (entry instanceof Ledger.Held held && !held.standIn().isUnborn()) {
            known(ledger, arrival, held.standIn());
        } else if (entry != Ledger.Absent.TAKEN) {
            unknown(ledger, arrival);
        }
    }

    private void known(Ledger ledger, Arrival arrival, StandIn standIn) {
        Parcel parcel = arrival.parcel();
        LinkState state = standIn.state();
        if (state.sealed != (parcel.form() == Parcel.Form.SEALED)) {
            throw new HeldUpException(
                    "A message came %s dialog security, unlike the rest of its dialog. Check the forwarders."
                            .formatted(state.sealed ? "without" : "with"));
        }
        Seal seal = Letters.sealOf(engine, standIn);
        Letter letter = open(parcel, seal);
        if (!state.opened || parcel.label().fromBroker().toString().equals(state.farBroker)) {
            receive(new Reception(engine, ledger, reassembly, standIn, seal), arrival, standIn, letter, seal);
        } else if (standIn.isAtInitiator() && letter.purpose() != Letter.Purpose.GONE) {
            answer(arrival, Letter.gone(FarErrors.SECOND_COPY), seal);
        }
    }

    private void unknown(Ledger ledger, Arrival arrival) {
        Parcel parcel = arrival.parcel();
        boolean sealed = parcel.form() == Parcel.Form.SEALED;
        if (sealed && parcel.label().fromInitiator() && !parcel.hasCredentials()) {
            // A late answer, or messages whose retry will bring the key to answer them with.
            return;
        }
        Keyring.Caller caller = parcel.label().fromInitiator()
                ? new Keyring(engine.catalogs().current(), engine.vault(), engine.now()).identify(parcel)
                : new Keyring.Caller(
                        Access.PUBLIC,
                        sealed ? Letters.initiatorsSeal(engine, parcel.label().conversation()) : null);
        Letter letter = open(parcel, caller.seal());
        Letter.Opening opening = letter.opening();
        if (!letter.wantsAnswer()) {
            return;
        }
        if (opening == null || !parcel.label().fromInitiator()) {
            answer(arrival, Letter.gone(FarErrors.GONE), caller.seal());
        } else if (opening.expiresAt() <= engine.now()) {
            answer(arrival, Letter.gone(FarErrors.EXPIRED), caller.seal());
        } else if (ledger.reserve(parcel.label().standIn())) {
            begin(ledger, arrival, letter, caller);
        } else {
            defer(arrival);
        }
    }

    private void begin(Ledger ledger, Arrival arrival, Letter letter, Keyring.Caller caller) {
        Catalog catalog = engine.catalogs().current();
        Label label = arrival.parcel().label();
        Letter.Opening opening = requireNonNull(letter.opening());
        Seal seal = caller.seal();
        int service =
                catalog.services().find(label.toService()).map(Service::id).orElse(0);
        int contract =
                catalog.contracts().find(opening.contract()).map(Contract::id).orElse(0);
        byte[] key = seal == null
                ? new byte[0]
                : HeldUpException.unlessRefused(() -> engine.vault().seal(seal.key()));
        LinkState state = new LinkState(service, label.fromService(), opening.contract(), seal != null, key);
        state.opened = true;
        state.farBroker = label.fromBroker().toString();
        UUID handle = Handles.of(label.conversation(), false);
        Endpoint.Terms target = new Endpoint.Terms(
                handle,
                label.standIn(),
                label.conversation(),
                false,
                service,
                label.fromService(),
                null,
                contract,
                catalog.priorityOf(contract, service, label.fromService()),
                opening.expiresAt(),
                seal != null);
        StandIn standIn = StandIn.arriving(ledger.store(), target, label.toService(), catalog.lastUpheaval(), state);
        ledger.add(standIn);
        Reception reception = new Reception(engine, ledger, reassembly, standIn, seal);
        Admission.refusal(catalog, label.toService(), opening.contract(), caller.principal(), true)
                .ifPresent(reception::refuse);
        receive(reception, arrival, standIn, letter, seal);
    }

    private void receive(Reception reception, Arrival arrival, StandIn standIn, Letter letter, @Nullable Seal seal) {
        afterCommit.add(() -> heard.accept(standIn));
        reception.take(arrival.parcel().label(), letter).ifPresent(answer -> {
            standIn.state().unanswered = relay.obstacleBack(arrival)
                    .map(reason -> "Acknowledgements cannot be sent. " + reason)
                    .orElse(null);
            answer(arrival, answer, seal);
        });
        // After the receipt, which would clear the sender's status.
        reception.heldUp().ifPresent(reason -> afterCommit.add(() -> relay.drop(arrival, reason)));
    }

    private void answer(Arrival arrival, Letter letter, @Nullable Seal seal) {
        Label back = arrival.parcel()
                .label()
                .reversed(engine.instance(engine.catalogs().current()));
        afterCommit.add(
                () -> relay.sendBack(arrival, Parcel.of(back, engine.now(), letter, seal, Parcel.NO_CREDENTIALS)));
    }

    private void defer(Arrival arrival) {
        if (arrival.deferrals() < MOST_DEFERRALS) {
            afterCommit.add(() -> deferred.add(new Arrival(arrival.from(), arrival.parcel(), arrival.deferrals() + 1)));
        } else {
            LOG.debug(
                    "Conversation {} stays locked, so its sender must retry.",
                    arrival.parcel().label().conversation());
        }
    }

    private static Letter open(Parcel parcel, @Nullable Seal seal) {
        return parcel.open(seal).orElseThrow(() -> new HeldUpException(Keyring.ALTERED));
    }
}
