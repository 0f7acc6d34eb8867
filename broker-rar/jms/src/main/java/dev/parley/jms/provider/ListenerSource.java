package dev.parley.jms.provider;

import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.security.Caller;
import dev.parley.jms.client.ListenerScope;
import dev.parley.jms.message.AllowedClasses;
import dev.parley.jms.message.ReceiveContext;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.routing.MessageSource;
import dev.parley.jms.routing.MessageSources;
import dev.parley.jms.support.JmsErrors;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.GroupDelivery;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

/**
 * The queue or subscription that a message-driven bean reads. Give {@link #source()} to {@link Broker#activate}, and
 * pass each delivery to {@link #deliver}. Thread-safe.
 */
public final class ListenerSource implements AutoCloseable {
    private final MessageSource source;
    private final ReceiveContext receiveContext;

    /** Creates the queue or the subscription if need be. The loader is the application's, for an ObjectMessage. */
    public ListenerSource(JmsBroker broker, ListenerOptions listener, JmsOptions options, @Nullable ClassLoader loader)
            throws JMSException {
        MessageSources sources =
                broker.routingFor(() -> Caller.OWNER, options.autoCreate()).sources();
        source =
                JmsErrors.checked(() -> sources.open(listener.address(), listener.selector(), listener.subscription()));
        receiveContext = new ReceiveContext(
                new AllowedClasses(options.allowedClasses(), loader), () -> {}, broker.destinations());
    }

    public ReceiveSource source() {
        return source.source().orElseThrow();
    }

    /**
     * Calls the listener once. An expired message, or a system message that the bean did not ask for, is handled here
     * instead.
     */
    public void deliver(GroupDelivery delivery, MessageListener listener) {
        delivery.transaction()
                .run(statements ->
                        source.present(statements, delivery.received().get(0), receiveContext))
                .ifPresent(message -> ListenerScope.call(listener, message, delivery.transaction()));
    }

    /** Gives up the subscription, if there is one. Close the activation first. */
    @Override
    public void close() {
        source.close();
    }
}
