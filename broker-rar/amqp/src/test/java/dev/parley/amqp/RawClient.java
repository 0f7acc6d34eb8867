package dev.parley.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.Outcome;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.transaction.Coordinator;
import org.apache.qpid.proton.amqp.transaction.Declare;
import org.apache.qpid.proton.amqp.transaction.Declared;
import org.apache.qpid.proton.amqp.transaction.Discharge;
import org.apache.qpid.proton.amqp.transaction.TransactionalState;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.codec.AMQPDefinedTypes;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.DroppingWritableBuffer;
import org.apache.qpid.proton.codec.EncoderImpl;
import org.apache.qpid.proton.codec.ReadableBuffer;
import org.apache.qpid.proton.engine.Connection;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Link;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sasl;
import org.apache.qpid.proton.engine.Sender;
import org.apache.qpid.proton.engine.Session;
import org.apache.qpid.proton.engine.Transport;
import org.apache.qpid.proton.message.Message;

/** A blocking client on Proton's engine, for what Qpid JMS does not let an application do. It reads only while it waits. */
final class RawClient implements AutoCloseable {
    /** A message that has arrived. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Got(Delivery delivery, byte[] bytes) {
        Message message() {
            Message message = Message.Factory.create();
            message.decode(bytes, 0, bytes.length);
            return message;
        }

        Object value() {
            return ((AmqpValue) message().getBody()).getValue();
        }
    }

    final Transport transport = Transport.Factory.create();
    final Connection connection = Connection.Factory.create();
    final Session session = connection.session();
    final Socket socket = new Socket();

    private Sender coordinator;
    private boolean hungUp;
    private int serial;

    RawClient(InetSocketAddress address) {
        try {
            socket.connect(address);
            socket.setSoTimeout(20);
            socket.setTcpNoDelay(true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Sasl.SaslOutcome signOn(String login, String password) {
        Sasl sasl = transport.sasl();
        sasl.plain(login, password);
        transport.bind(connection);
        await(() -> sasl.getOutcome() != Sasl.SaslOutcome.PN_SASL_NONE);
        return sasl.getOutcome();
    }

    RawClient open(String login, String password) {
        assertThat(signOn(login, password)).isEqualTo(Sasl.SaslOutcome.PN_SASL_OK);
        connection.setContainer(UUID.randomUUID().toString());
        connection.open();
        session.open();
        await(() -> session.getRemoteState() != EndpointState.UNINITIALIZED
                || connection.getRemoteState() == EndpointState.CLOSED);
        return this;
    }

    Sender sender(String address) {
        Target target = new Target();
        target.setAddress(address);
        return sender(target);
    }

    Sender sender(org.apache.qpid.proton.amqp.transport.Target target) {
        Sender sender = session.sender("link-" + serial++);
        sender.setSource(new Source());
        sender.setTarget(target);
        return attach(sender);
    }

    Receiver receiver(String address, int credit) {
        return receiver(address, credit, link -> {});
    }

    Receiver receiver(String address, int credit, Consumer<Receiver> setUp) {
        Source source = new Source();
        source.setAddress(address);
        Receiver receiver = session.receiver("link-" + serial++);
        receiver.setSource(source);
        receiver.setTarget(new Target());
        setUp.accept(receiver);
        receiver.flow(credit);
        return attach(receiver);
    }

    static Message text(String text) {
        Message message = Message.Factory.create();
        message.setBody(new AmqpValue(text));
        return message;
    }

    static byte[] encodeSections(List<?> sections) {
        DecoderImpl decoder = new DecoderImpl();
        EncoderImpl encoder = new EncoderImpl(decoder);
        AMQPDefinedTypes.registerAllTypes(decoder, encoder);
        ByteBuffer bytes = ByteBuffer.allocate(1 << 17);
        encoder.setByteBuffer(bytes);
        sections.forEach(encoder::writeObject);
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    static byte[] encode(Message message) {
        DroppingWritableBuffer size = new DroppingWritableBuffer();
        byte[] bytes = new byte[message.encode(size) + 100];
        return Arrays.copyOf(bytes, message.encode(bytes, 0, bytes.length));
    }

    DeliveryState send(Sender sender, Message message) {
        return send(sender, encode(message));
    }

    DeliveryState send(Sender sender, byte[] message) {
        return outcomeOf(start(sender, message, null));
    }

    /** Waits for credit, and not for the outcome. */
    Delivery start(Sender sender, byte[] message, Binary transaction) {
        await(() -> sender.getCredit() > 0);
        Delivery delivery = sender.delivery(String.valueOf(serial++).getBytes(UTF_8));
        if (transaction != null) {
            delivery.disposition(within(transaction, null));
        }
        sender.send(message, 0, message.length);
        sender.advance();
        return delivery;
    }

    /** Lets many clients share one large message. */
    Delivery startWithoutCopy(Sender sender, byte[] message) {
        await(() -> sender.getCredit() > 0);
        Delivery delivery = sender.delivery(String.valueOf(serial++).getBytes(UTF_8));
        sender.sendNoCopy(ReadableBuffer.ByteBufferReader.wrap(message));
        sender.advance();
        return delivery;
    }

    DeliveryState outcomeOf(Delivery delivery) {
        await(delivery::remotelySettled);
        delivery.settle();
        return delivery.getRemoteState();
    }

    Got next(Receiver receiver) {
        await(() -> hasMessage(receiver));
        Delivery delivery = receiver.current();
        byte[] bytes = new byte[delivery.pending()];
        receiver.recv(bytes, 0, bytes.length);
        receiver.advance();
        return new Got(delivery, bytes);
    }

    /** Uses up the credit, and returns the bodies of what the broker has for the link now. */
    List<Got> drain(Receiver receiver) {
        receiver.drain(1);
        await(() -> !receiver.draining());
        List<Got> all = new ArrayList<>();
        while (receiver.current() != null) {
            all.add(next(receiver));
        }
        return all;
    }

    void settle(Got got, DeliveryState state) {
        got.delivery().disposition(state);
        got.delivery().settle();
        flush();
    }

    void accept(Got got) {
        settle(got, Accepted.getInstance());
    }

    void accept(Got got, Binary transaction) {
        settle(got, within(transaction, Accepted.getInstance()));
    }

    Binary declare() {
        coordinator = coordinator != null ? coordinator : sender(new Coordinator());
        return ((Declared) control(new Declare())).getTxnId();
    }

    DeliveryState discharge(Binary transaction, boolean fail) {
        Discharge discharge = new Discharge();
        discharge.setTxnId(transaction);
        discharge.setFail(fail);
        return control(discharge);
    }

    /** Waits until the broker has closed it, and returns why. */
    ErrorCondition closed(org.apache.qpid.proton.engine.Endpoint endpoint) {
        await(() -> endpoint.getRemoteState() == EndpointState.CLOSED);
        return endpoint.getRemoteCondition();
    }

    void awaitHangUp() {
        await(() -> hungUp);
    }

    void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(AmqpTest.PATIENCE);
        for (flush(); !condition.getAsBoolean(); flush()) {
            assertThat(hungUp)
                    .as("the broker has hung up: %s", connection.getRemoteCondition())
                    .isFalse();
            assertThat(deadline - System.nanoTime()).as("the time left to wait").isPositive();
            read();
        }
    }

    void flush() {
        while (transport.pending() > 0) {
            byte[] bytes = new byte[transport.pending()];
            transport.head().duplicate().get(bytes);
            transport.pop(bytes.length);
            write(bytes);
        }
    }

    void write(byte[] bytes) {
        try {
            socket.getOutputStream().write(bytes);
        } catch (IOException e) {
            hungUp = true;
        }
    }

    /** Cuts the connection with no word. */
    @Override
    public void close() throws IOException {
        socket.close();
    }

    private static boolean hasMessage(Receiver receiver) {
        return receiver.current() != null && !receiver.current().isPartial();
    }

    private static TransactionalState within(Binary transaction, Outcome outcome) {
        TransactionalState state = new TransactionalState();
        state.setTxnId(transaction);
        state.setOutcome(outcome);
        return state;
    }

    private DeliveryState control(Object request) {
        Message message = Message.Factory.create();
        message.setBody(new AmqpValue(request));
        return send(coordinator, message);
    }

    private <L extends Link> L attach(L link) {
        link.open();
        await(() -> link.getRemoteState() != EndpointState.UNINITIALIZED);
        return link;
    }

    private void read() {
        try {
            byte[] bytes = new byte[transport.capacity() > 0 ? transport.capacity() : 1 << 10];
            int count = socket.getInputStream().read(bytes);
            hungUp = count < 0;
            if (count > 0 && transport.capacity() > 0) {
                transport.tail().put(bytes, 0, count);
                transport.process();
            }
        } catch (SocketTimeoutException nothingYet) {
            // The caller looks at its deadline, and reads again.
        } catch (IOException e) {
            hungUp = true;
        }
    }
}
