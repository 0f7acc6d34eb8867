package dev.parley.jms.client;

import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.destination.Destinations;
import dev.parley.jms.message.ArtemisProperties;
import dev.parley.jms.message.MessageEncoder;
import dev.parley.jms.message.SendHeaders;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Queue;
import jakarta.jms.QueueSender;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A producer. An asynchronous send also runs on the caller's thread; only its completion listener runs on another. */
public final class JmsProducer extends ProducerOptions implements QueueSender, TopicPublisher {
    private final JmsSession session;
    private final @Nullable Destination destination;
    private volatile boolean closed;

    JmsProducer(JmsSession session, @Nullable Destination destination) {
        this.session = session;
        this.destination = destination;
    }

    @Override
    public @Nullable Destination getDestination() throws JMSException {
        requireOpen();
        return destination;
    }

    @Override
    public @Nullable Queue getQueue() throws JMSException {
        requireOpen();
        return destination == null ? null : as(Queue.class, destination);
    }

    @Override
    public @Nullable Topic getTopic() throws JMSException {
        requireOpen();
        return destination == null ? null : as(Topic.class, destination);
    }

    @Override
    public void close() throws JMSException {
        session.completions().awaitAll("close");
        closed = true;
    }

    @Override
    public void send(Message message) throws JMSException {
        send(message, getDeliveryMode(), getPriority(), getTimeToLive());
    }

    @Override
    public void send(Message message, int mode, int priority, long timeToLive) throws JMSException {
        dispatch(own(), message, mode, priority, timeToLive);
    }

    @Override
    public void send(Destination to, @Nullable Message message) throws JMSException {
        send(to, message, getDeliveryMode(), getPriority(), getTimeToLive());
    }

    @Override
    public void send(Destination to, @Nullable Message message, int mode, int priority, long timeToLive)
            throws JMSException {
        dispatch(given(to), message, mode, priority, timeToLive);
    }

    @Override
    public void send(Message message, CompletionListener listener) throws JMSException {
        send(message, getDeliveryMode(), getPriority(), getTimeToLive(), listener);
    }

    @Override
    public void send(Message message, int mode, int priority, long timeToLive, CompletionListener listener)
            throws JMSException {
        session.completions().announce(checked(listener), dispatch(own(), message, mode, priority, timeToLive));
    }

    @Override
    public void send(Destination to, @Nullable Message message, CompletionListener listener) throws JMSException {
        send(to, message, getDeliveryMode(), getPriority(), getTimeToLive(), listener);
    }

    @Override
    public void send(
            Destination to,
            @Nullable Message message,
            int mode,
            int priority,
            long timeToLive,
            CompletionListener listener)
            throws JMSException {
        session.completions().announce(checked(listener), dispatch(given(to), message, mode, priority, timeToLive));
    }

    @Override
    public void send(Queue to, Message message) throws JMSException {
        send((Destination) to, message);
    }

    @Override
    public void send(Queue to, Message message, int mode, int priority, long timeToLive) throws JMSException {
        send((Destination) to, message, mode, priority, timeToLive);
    }

    @Override
    public void publish(Message message) throws JMSException {
        send(message);
    }

    @Override
    public void publish(Message message, int mode, int priority, long timeToLive) throws JMSException {
        send(message, mode, priority, timeToLive);
    }

    @Override
    public void publish(Topic to, Message message) throws JMSException {
        send(to, message);
    }

    @Override
    public void publish(Topic to, Message message, int mode, int priority, long timeToLive) throws JMSException {
        send(to, message, mode, priority, timeToLive);
    }

    static <T> T as(Class<T> kind, Destination destination) throws IllegalStateException {
        if (!kind.isInstance(destination)) {
            throw new IllegalStateException("'" + destination + "' is not a " + kind.getSimpleName() + ".");
        }
        return kind.cast(destination);
    }

    @Override
    void requireOpen() throws IllegalStateException {
        session.requireOpen();
        if (closed) {
            throw new IllegalStateException("The producer is closed.");
        }
    }

    private Message dispatch(Destination to, @Nullable Message message, int mode, int priority, long timeToLive)
            throws JMSException {
        if (message == null) {
            throw new MessageFormatException("The message is null. Give one.");
        }
        DestinationAddress address = DestinationAddress.of(to);
        JmsConnection connection = session.connection();
        long now = connection.broker().currentTimeMillis();
        long delay = getDeliveryDelay() > 0 ? getDeliveryDelay() : ArtemisProperties.delayOf(message, now);
        SendHeaders headers = new SendHeaders(
                to,
                connection.broker().newMessageHandle(),
                checkedMode(mode),
                checkedPriority(priority),
                now,
                SendHeaders.after(now, delay),
                timeToLive <= 0 ? 0 : SendHeaders.after(now, timeToLive));
        headers.applyTo(message);
        Optional<UUID> opened = JmsErrors.checked(() -> session.transaction()
                .send(connection.sends().prepare(address, message, headers, connection.names()), address));
        if (opened.isPresent()) {
            MessageEncoder.noteHandle(message, opened.get());
        }
        return message;
    }

    private Destination own() throws JMSException {
        requireOpen();
        if (destination == null) {
            throw new UnsupportedOperationException(
                    "The producer was made with no destination, so each send must give one.");
        }
        return destination;
    }

    private Destination given(Destination to) throws JMSException {
        requireOpen();
        Destinations.nameOf(to);
        if (destination != null) {
            throw new UnsupportedOperationException(
                    "The producer was made for '" + destination + "', so a send cannot give a destination.");
        }
        return to;
    }

    private CompletionListener checked(@Nullable CompletionListener listener) throws JMSException {
        requireOpen();

        if (listener == null) {
            throw new IllegalArgumentException(
                    "The CompletionListener is null. Give one, or use the send that takes none.");
        }
        return listener;
    }
}
