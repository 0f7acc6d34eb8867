package dev.parley.amqp.protocol;

import static java.util.Objects.requireNonNull;

import dev.parley.amqp.client.Client;
import dev.parley.amqp.client.Conditions;
import dev.parley.amqp.client.Departure;
import dev.parley.amqp.client.Producer;
import dev.parley.amqp.client.Transfer;
import dev.parley.amqp.monitor.ConnectionReports;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.transaction.Coordinator;
import org.apache.qpid.proton.amqp.transaction.TransactionalState;
import org.apache.qpid.proton.amqp.transaction.TxnCapability;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.amqp.transport.LinkError;
import org.apache.qpid.proton.amqp.transport.ReceiverSettleMode;
import org.apache.qpid.proton.codec.ReadableBuffer;
import org.apache.qpid.proton.codec.WritableBuffer;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.Receiver;
import org.jspecify.annotations.Nullable;

/** A link on which the client sends messages, or controls transactions. */
final class IncomingLink extends ServedLink<Receiver> {
    private static final int CREDIT = 200;

    /** The frames of the message that is arriving. They are taken out of Proton, so that their size can be limited. */
    private final List<ReadableBuffer> parts = new ArrayList<>();

    private int size;

    /** The messages that the worker has yet to answer. */
    private int unanswered;

    private final boolean coordinates;

    /** Only the worker uses it. */
    private @Nullable Producer producer;

    IncomingLink(AmqpConnection connection, Receiver link) {
        super(connection, link);
        coordinates = link.getRemoteTarget() instanceof Coordinator;
    }

    boolean coordinates() {
        return coordinates;
    }

    @Override
    void attach() {
        link.setSource(link.getRemoteSource());
        link.setSenderSettleMode(link.getRemoteSenderSettleMode());
        link.setReceiverSettleMode(ReceiverSettleMode.FIRST);
        link.setMaxMessageSize(UnsignedLong.valueOf(connection.limits().largestMessage()));
        if (coordinates) {
            Coordinator coordinator = new Coordinator();
            coordinator.setCapabilities(
                    TxnCapability.LOCAL_TXN, TxnCapability.MULTI_TXNS_PER_SSN, TxnCapability.MULTI_SSNS_PER_TXN);
            link.setTarget(coordinator);
            link.open();
            link.flow(CREDIT);
            return;
        }
        Target target = link.getRemoteTarget() instanceof Target given ? given : new Target();
        this.<Producer>attachWith(client -> client.attach(target), this::attached, address -> {
            Target own = (Target) target.copy();
            own.setAddress(address);
            link.setTarget(own);
            link.flow(CREDIT);
        });
    }

    @Override
    void update(Delivery delivery) {
        if (delivery != link.current()) {
            return;
        }
        ReadableBuffer part = link.recv();
        if (!isEnded() && isAdmitted(delivery, part.remaining())) {
            parts.add(part);
            size += part.remaining();
            connection.inbound().addPartial(part.remaining());
        } else if (transactionOf(delivery) != null) {
            Binary transaction = requireNonNull(transactionOf(delivery));
            String why = "A message was sent on a link that the broker had closed: "
                    + link.getCondition().getDescription();
            connection.submit(client -> client.refuseTransaction(transaction, why));
        }
        if (delivery.isAborted() || (!delivery.isPartial() && isEnded())) {
            discard();
            delivery.settle();
            giveCredit();
        } else if (!delivery.isPartial()) {
            link.advance();
            submit(delivery);
        }
    }

    @Override
    void leave(Client client, Departure how) {
        if (coordinates) {
            client.detachCoordinator(this, how);
        } else {
            connection.monitor().addProducers(producer == null ? 0 : -1);
            client.detachProducer();
        }
    }

    @Override
    void discard() {
        connection.inbound().addPartial(-size);
        parts.clear();
        size = 0;
    }

    private void attached(Producer end) {
        producer = end;
        connection.monitor().addProducers(1);
    }

    private boolean isAdmitted(Delivery delivery, int more) {
        int largest = connection.limits().largestMessage();
        if (connection.inbound().partial() + more > largest) {
            closeNow(Conditions.of(
                    LinkError.MESSAGE_SIZE_EXCEEDED,
                    "A message has more than %d bytes, which is the limit for AMQP: a 32nd of the broker's heap, and no more than the setting 'maxBodySize'. Send a smaller one, or raise those."
                            .formatted(largest)));
        } else if (link.getCredit() <= 0) {
            closeNow(Conditions.of(
                    LinkError.TRANSFER_LIMIT_EXCEEDED,
                    "A message was sent with no credit. Wait for the broker's flow."));
        } else if (delivery.getMessageFormat() != 0) {
            closeNow(Conditions.of(
                    AmqpError.NOT_IMPLEMENTED,
                    "The message has the format " + delivery.getMessageFormat()
                            + ". Send each message on its own, in the standard format."));
        } else {
            return true;
        }
        connection.monitor().sendRejected();
        discard();
        return false;
    }

    private void submit(Delivery delivery) {
        ByteBuffer whole = ByteBuffer.allocate(size);
        parts.forEach(part -> part.get(WritableBuffer.ByteBufferWrapper.wrap(whole)));
        Runnable done = connection.inbound().queue(size);
        discard();
        unanswered++;
        Transfer transfer = new Transfer(
                whole.array(),
                transactionOf(delivery),
                delivery.remotelySettled(),
                outcome -> {
                    done.run();
                    connection.execute(() -> answer(delivery, outcome));
                },
                done);
        connection.submit(client -> {
            if (coordinates) {
                client.control(this, transfer);
            } else {
                connection.monitor().sent();
                client.send(requireNonNull(producer), transfer);
            }
        });
    }

    private void answer(Delivery delivery, DeliveryState outcome) {
        unanswered--;

        if (!coordinates) {
            ConnectionReports.answered(connection.monitor(), outcome);
        }

        // A client that waits for no outcome can only be told in this way.
        if (delivery.remotelySettled() && outcome instanceof Rejected rejected) {
            connection.refusedPresettled(rejected.getError());
            closeNow(rejected.getError());
        }
        delivery.disposition(outcome);
        delivery.settle();
        giveCredit();
    }

    private void giveCredit() {
        int used = CREDIT - link.getCredit() - unanswered;
        if (used >= CREDIT / 2 && !isEnded()) {
            link.flow(used);
        }
    }

    private static @Nullable Binary transactionOf(Delivery delivery) {
        return delivery.getRemoteState() instanceof TransactionalState state ? state.getTxnId() : null;
    }
}
