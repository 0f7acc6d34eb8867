package dev.parley.engine.remote.inbound;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.admission.Admission;
import dev.parley.engine.admission.FarErrors;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.remote.endpoint.Batches;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.endpoint.RemoteState;
import dev.parley.engine.remote.endpoint.TransportTransaction;
import dev.parley.engine.remote.endpoint.TransportTransactions;
import dev.parley.engine.remote.relay.Arrival;
import dev.parley.engine.remote.relay.Relay;
import dev.parley.engine.remote.security.BlockedException;
import dev.parley.engine.remote.security.DialogCertificates;
import dev.parley.engine.remote.security.DialogSecurity;
import dev.parley.engine.remote.wire.DialogCipher;
import dev.parley.engine.remote.wire.Payload;
import dev.parley.engine.remote.wire.RoutingHeader;
import dev.parley.engine.remote.wire.Segment;
import dev.parley.engine.remote.wire.WireReader;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Handles the segments that are for this broker, many in one commit, and answers them after that commit. */
public final class SegmentReceiver {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentReceiver.class);
    private static final int MOST_DEFERRALS = 100;

    private final TransportTransactions transactions;
    private final DialogSecurity security;
    private final InboundChecks checks;
    private final Relay relay;

    /** Is called, after the commit, for each dialog that got a payload. */
    private final Consumer<RemoteEndpoint> heard;

    private final Reassembly reassembly;
    private final List<Runnable> afterCommit = new ArrayList<>();
    private List<Arrival> deferred = new ArrayList<>();

    public SegmentReceiver(
            TransportTransactions transactions,
            DialogSecurity security,
            InboundChecks checks,
            Relay relay,
            Consumer<RemoteEndpoint> heard) {
        this.transactions = transactions;
        this.security = security;
        this.checks = checks;
        this.relay = relay;
        this.heard = heard;
        reassembly = new Reassembly(transactions.settings(), transactions.bodies());
    }

    public boolean hasDeferred() {
        return !deferred.isEmpty();
    }

    public void take(List<Arrival> fresh) {
        reassembly.expire(transactions.clock().millis());
        List<Arrival> all = deferred;
        all.addAll(fresh);
        deferred = new ArrayList<>();
        try {
            Batches.each(all, arrival -> arrival.segment().routing().remote(), transactions.capacity(), this::commit);
        } finally {
            reassembly.report();
        }
    }

    private void commit(List<Arrival> batch) {
        try (TransportTransaction transaction = transactions.begin()) {
            batch.forEach(arrival -> takeOrSayWhy(transaction, arrival));
            transaction.commit();
            afterCommit.forEach(Runnable::run);
        } finally {
            afterCommit.clear();
        }
    }

    private void takeOrSayWhy(TransportTransaction transaction, Arrival arrival) {
        try {
            take(transaction, arrival);
        } catch (BlockedException e) {
            afterCommit.add(() -> relay.drop(arrival, e.failure()));
        } catch (WireReader.MalformedException e) {
            afterCommit.add(
                    () -> relay.drop(arrival, PeerFailure.other("A payload is malformed: " + e.getMessage() + ".")));
        }
    }

    private void take(TransportTransaction transaction, Arrival arrival) {
        Segment segment = arrival.segment();
        TransportTransaction.Entry entry = transaction.lock(segment.routing().remote());
        if (entry == TransportTransaction.Absent.BUSY) {
            defer(arrival);
        } else if (segment.form() == Segment.Form.NOTICE) {
            if (entry instanceof TransportTransaction.Held held && held.remote().isSending()) {
                held.remote().state().notice = segment.notice();
            }
        } else if (entry instanceof TransportTransaction.Held held
                && !held.remote().isProvisional()) {
            known(transaction, arrival, held.remote());
        } else if (entry != TransportTransaction.Absent.TAKEN) {
            unknown(transaction, arrival);
        }
    }

    private void known(TransportTransaction transaction, Arrival arrival, RemoteEndpoint remote) {
        Segment segment = arrival.segment();
        RemoteState state = remote.state();
        if (state.sealed != (segment.form() == Segment.Form.SEALED)) {
            throw new BlockedException(
                    "A message came %s dialog security, unlike the rest of its dialog. Check the forwarders."
                            .formatted(state.sealed ? "without" : "with"));
        }
        DialogCipher cipher = security.cipherOf(remote);
        Payload payload = open(segment, cipher);
        if (!state.opened || segment.routing().fromBroker().toString().equals(state.farBroker)) {
            receive(
                    new PayloadHandler(checks, transaction, reassembly, remote, cipher),
                    arrival,
                    remote,
                    payload,
                    cipher);
        } else if (remote.isAtInitiator() && payload.purpose() != Payload.Purpose.GONE) {
            answer(arrival, Payload.gone(FarErrors.SECOND_COPY), cipher);
        }
    }

    private void unknown(TransportTransaction transaction, Arrival arrival) {
        Segment segment = arrival.segment();
        boolean sealed = segment.form() == Segment.Form.SEALED;
        if (sealed && segment.routing().fromInitiator() && !segment.hasCredentials()) {
            // This is a late answer, or messages that cannot be answered without the key. Their retry will bring it.
            return;
        }
        DialogCertificates.Caller caller = segment.routing().fromInitiator()
                ? security.certificates().identify(segment)
                : new DialogCertificates.Caller(
                        Principal.PUBLIC_ID,
                        sealed ? security.initiatorsCipher(segment.routing().conversation()) : null);
        Payload payload = open(segment, caller.cipher());
        Payload.Opening opening = payload.opening();
        if (!payload.wantsAnswer()) {
            return;
        }
        if (opening == null || !segment.routing().fromInitiator()) {
            answer(arrival, Payload.gone(FarErrors.GONE), caller.cipher());
        } else if (opening.expiresAt() <= transactions.clock().millis()) {
            answer(arrival, Payload.gone(FarErrors.EXPIRED), caller.cipher());
        } else if (transaction.reserve(segment.routing().remote())) {
            begin(transaction, arrival, payload, caller);
        } else {
            defer(arrival);
        }
    }

    private void begin(
            TransportTransaction transaction, Arrival arrival, Payload payload, DialogCertificates.Caller caller) {
        Catalog catalog = transaction.catalog();
        RoutingHeader routing = arrival.segment().routing();
        Payload.Opening opening = requireNonNull(payload.opening());
        DialogCipher cipher = caller.cipher();
        int service =
                catalog.services().find(routing.toService()).map(Service::id).orElse(0);
        int contract =
                catalog.contracts().find(opening.contract()).map(Contract::id).orElse(0);
        byte[] key = security.storedKey(cipher);
        RemoteState state = new RemoteState(service, routing.fromService(), opening.contract(), cipher != null, key);
        state.opened = true;
        state.farBroker = routing.fromBroker().toString();
        UUID handle = Handles.of(routing.conversation(), false);
        ConversationEndpoint.Terms target = new ConversationEndpoint.Terms(
                handle,
                routing.remote(),
                routing.conversation(),
                false,
                service,
                routing.fromService(),
                null,
                contract,
                catalog.priorityOf(contract, service, routing.fromService()),
                opening.expiresAt(),
                cipher != null);
        RemoteEndpoint remote = RemoteEndpoint.arriving(
                transaction.store(),
                target,
                routing.toService(),
                catalog.reviews().forDialogs(),
                state);
        transaction.add(remote);
        PayloadHandler handler = new PayloadHandler(checks, transaction, reassembly, remote, cipher);
        Admission.refusal(catalog, routing.toService(), opening.contract(), caller.principal(), true)
                .ifPresent(handler::refuse);
        receive(handler, arrival, remote, payload, cipher);
    }

    private void receive(
            PayloadHandler handler,
            Arrival arrival,
            RemoteEndpoint remote,
            Payload payload,
            @Nullable DialogCipher cipher) {
        afterCommit.add(() -> heard.accept(remote));
        handler.take(arrival.segment().routing(), payload).ifPresent(answer -> {
            remote.state().unanswered = relay.obstacleBack(arrival)
                    .map(reason -> "Acknowledgements cannot be sent. " + reason)
                    .orElse(null);
            answer(arrival, answer, cipher);
        });
        // The notice goes after the receipt, which would otherwise clear the sender's transmission status.
        handler.heldUp().ifPresent(reason -> afterCommit.add(() -> relay.drop(arrival, PeerFailure.other(reason))));
    }

    private void answer(Arrival arrival, Payload payload, @Nullable DialogCipher cipher) {
        RoutingHeader back = arrival.segment().routing().reversed(relay.router().ownInstance());
        afterCommit.add(() -> relay.sendBack(
                arrival, Segment.of(back, transactions.clock().millis(), payload, cipher, Segment.NO_CREDENTIALS)));
    }

    private void defer(Arrival arrival) {
        if (arrival.deferrals() < MOST_DEFERRALS) {
            afterCommit.add(
                    () -> deferred.add(new Arrival(arrival.from(), arrival.segment(), arrival.deferrals() + 1)));
        } else {
            LOG.debug(
                    "Conversation {} stays locked, so its sender must retry.",
                    arrival.segment().routing().conversation());
        }
    }

    private static Payload open(Segment segment, @Nullable DialogCipher cipher) {
        return segment.open(cipher).orElseThrow(() -> new BlockedException(DialogCertificates.ALTERED));
    }
}
