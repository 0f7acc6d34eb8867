package dev.parley.jms.provider;

import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.security.Caller;
import dev.parley.engine.security.Credentials;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The queue or subscription that a message-driven bean reads. Give {@link #source()} to {@link Broker#activate}, and
 * pass each delivery to {@link #deliver}. Thread-safe.
 */
public final class ListenerSource implements AutoCloseable {
    private final MessageSource source;
    private final ReceiveContext receiveContext;

    /** As the other constructor, with no login. */
    public ListenerSource(JmsBroker broker, ListenerOptions listener, JmsOptions options, @Nullable ClassLoader loader)
            throws JMSException {
        this(broker, listener, options, loader, null);
    }

    /**
     * Creates the queue or the subscription if need be.
     *
     * @param loader the application's, for an ObjectMessage
     * @param login whose right to receive or subscribe is checked. The queue still decides whom the deliveries run as
     */
    public ListenerSource(
            JmsBroker broker,
            ListenerOptions listener,
            JmsOptions options,
            @Nullable ClassLoader loader,
            @Nullable Credentials login)
            throws JMSException {
        Credentials known = login == null ? null : broker.unlessForeign(login);
        Supplier<Caller> caller = known == null ? () -> Caller.OWNER : JmsErrors.checked(() -> broker.signOn(known));
        MessageSources sources = broker.routingFor(caller, options).sources();
        source =
                JmsErrors.checked(() -> sources.open(listener.address(), listener.selector(), listener.subscription()));
        receiveContext = new ReceiveContext(
                new AllowedClasses(options.allowedClasses(), loader, broker.host()), () -> {}, broker.destinations());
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
