package dev.parley.amqp.protocol;

import static java.util.Objects.requireNonNull;

import dev.parley.amqp.client.Client;
import dev.parley.amqp.client.Credit;
import dev.parley.amqp.client.Departure;
import dev.parley.amqp.client.Feed;
import dev.parley.amqp.client.Outlet;
import dev.parley.amqp.client.SourceRequest;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Outcome;
import org.apache.qpid.proton.amqp.messaging.Released;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.TerminusDurability;
import org.apache.qpid.proton.amqp.messaging.TerminusExpiryPolicy;
import org.apache.qpid.proton.amqp.transaction.TransactionalState;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;
import org.apache.qpid.proton.codec.ReadableBuffer;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.Sender;
import org.jspecify.annotations.Nullable;

/** A link on which the client receives messages. */
final class OutgoingLink extends ServedLink<Sender> implements Outlet {
    private record Unwritten(Delivery delivery, int bytes) {}

    private final Map<Long, Delivery> unsettled = new HashMap<>();
    private final Deque<Unwritten> unwritten = new ArrayDeque<>();
    private final boolean transacted;

    private long sent;
    private @Nullable Credit credit;

    /** Whether the rest of the credit is to be given up once the messages have been written. */
    private boolean draining;

    /** Only the worker uses it. */
    private @Nullable Feed feed;

    OutgoingLink(AmqpConnection connection, Sender link, boolean transacted) {
        super(connection, link);
        this.transacted = transacted;
    }

    @Override
    void attach() {
        boolean presettled = link.getRemoteSenderSettleMode() == SenderSettleMode.SETTLED;
        link.setTarget(link.getRemoteTarget());
        link.setSenderSettleMode(presettled ? SenderSettleMode.SETTLED : SenderSettleMode.UNSETTLED);
        link.setReceiverSettleMode(link.getRemoteReceiverSettleMode());
        Source source = link.getRemoteSource() instanceof Source given ? given : null;
        long largest = link.getRemoteMaxMessageSize() == null
                ? 0
                : link.getRemoteMaxMessageSize().longValue();
        SourceRequest request = new SourceRequest(
                link.getName(), source, presettled, transacted, largest > 0 ? largest : Long.MAX_VALUE);
        this.<Feed>attachWith(client -> client.attach(request, this), attached -> feed = attached, address -> {
            Source own = source == null ? durableSource() : (Source) source.copy();
            own.setAddress(address);
            own.setDefaultOutcome(Released.getInstance());
            link.setSource(own);
        });
    }

    @Override
    void flow() {
        Credit given = new Credit(sent + link.getCredit(), link.getDrain());
        credit = given;
        draining = false;
        connection.submit(client -> Optional.ofNullable(feed).ifPresent(open -> open.flow(given)));
    }

    @Override
    void update(Delivery delivery) {
        DeliveryState state = delivery.getRemoteState();
        Binary transaction = state instanceof TransactionalState within ? within.getTxnId() : null;
        Object given = state instanceof TransactionalState within ? within.getOutcome() : state;
        boolean settled = delivery.remotelySettled();
        if (delivery.getContext() instanceof Long tag && (settled || given instanceof Outcome)) {
            Outcome outcome = given instanceof Outcome terminal ? terminal : Released.getInstance();
            delivery.setContext(null);
            connection.submit(client -> client.outcome(requireNonNull(feed), tag, outcome, transaction, settled));
        }
        if (settled) {
            unsettled.remove(ByteBuffer.wrap(delivery.getTag()).getLong());
            delivery.settle();
        }
    }

    @Override
    void leave(Client client, Departure how) {
        Optional.ofNullable(feed).ifPresent(open -> client.detach(open, how));
    }

    @Override
    void discard() {
        unwritten.forEach(message -> connection.backlog().add(-message.bytes()));
        unwritten.clear();
    }

    @Override
    public void send(long tag, byte[] message, boolean settled) {
        connection.execute(() -> {
            if (isEnded()) {
                connection.backlog().add(-message.length);
                return;
            }
            Delivery delivery =
                    link.delivery(ByteBuffer.allocate(Long.BYTES).putLong(tag).array());
            link.sendNoCopy(ReadableBuffer.ByteBufferReader.wrap(message));
            if (settled) {
                delivery.settle();
            } else {
                link.advance();
                delivery.setContext(tag);
                unsettled.put(tag, delivery);
            }
            sent++;
            connection.monitor().received();
            unwritten.add(new Unwritten(delivery, message.length));
            connection.writes(this);
        });
    }

    @Override
    public void settle(long tag, DeliveryState state) {
        connection.execute(() -> {
            Delivery delivery = unsettled.remove(tag);
            if (delivery != null && link.getContext() == this) {
                delivery.disposition(state);
                delivery.settle();
            }
        });
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A later flow can ask for the same again.
    public void drained(Credit answered) {
        connection.execute(() -> {
            draining = credit == answered;
            written();
        });
    }

    /** Call when Proton has written something. Returns whether all of this link's messages are out. */
    boolean written() {
        while (!unwritten.isEmpty() && unwritten.getFirst().delivery().pending() == 0) {
            connection.backlog().add(-unwritten.removeFirst().bytes());
        }
        // Proton would give up the credit that the unwritten messages need.
        if (draining && unwritten.isEmpty() && !isEnded()) {
            draining = false;
            link.drained();
            connection.execute(() -> {});
        }
        return unwritten.isEmpty();
    }

    private static Source durableSource() {
        Source source = new Source();
        source.setDurable(TerminusDurability.UNSETTLED_STATE);
        source.setExpiryPolicy(TerminusExpiryPolicy.NEVER);
        source.setCapabilities(Symbol.valueOf("topic"));
        return source;
    }
}
