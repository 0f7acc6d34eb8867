package dev.parley.jms.provider;

import dev.parley.engine.Engine;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.security.Caller;
import dev.parley.jms.client.ListenerScope;
import dev.parley.jms.message.AllowedClasses;
import dev.parley.jms.message.ReceiveContext;
import dev.parley.jms.routing.MessageSource;
import dev.parley.jms.routing.MessageSources;
import dev.parley.jms.routing.QueueResolver;
import dev.parley.jms.routing.SubscriptionRegistry;
import dev.parley.jms.support.JmsErrors;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.GroupDelivery;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

/** What a message-driven bean reads: give its intake to {@link Broker#activate}, and each delivery back to it. Thread-safe. */
public final class ListenerSource implements AutoCloseable {
    private final MessageSource source;
    private final ReceiveContext receiveContext;

    /** Creates the queue or the subscription if need be. The loader is the application's, for an ObjectMessage. */
    public ListenerSource(Broker broker, ListenerOptions listener, JmsOptions options, @Nullable ClassLoader loader)
            throws JMSException {
        Engine engine = broker.engine();
        MessageSources sources = new MessageSources(
                engine,
                new QueueResolver(engine, () -> Caller.OWNER, options.autoCreate()),
                new SubscriptionRegistry(engine, () -> Caller.OWNER));
        source =
                JmsErrors.checked(() -> sources.open(listener.address(), listener.selector(), listener.subscription()));
        receiveContext = new ReceiveContext(new AllowedClasses(options.allowedClasses(), loader), () -> {}, null);
    }

    public ReceiveSource source() {
        return source.source().orElseThrow();
    }

    /** Calls the listener once, or not at all for a message that is the provider's own business. */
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
