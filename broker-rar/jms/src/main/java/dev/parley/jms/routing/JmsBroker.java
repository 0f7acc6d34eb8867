package dev.parley.jms.routing;

import dev.parley.engine.Engine;
import dev.parley.engine.model.Handles;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Signals;
import dev.parley.engine.security.Caller;
import dev.parley.engine.security.Credentials;
import dev.parley.engine.trace.Tracing;
import dev.parley.engine.transaction.Transactions;
import dev.parley.jms.destination.DestinationFactory;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.BrokerConnection;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the JMS provider needs of one broker, and the only JMS class that sees its engine. Thread-safe. */
public final class JmsBroker {

    /** Sends, consumers and subscriptions, with the permissions of one connection's user. */
    public record Routing(SendRouter sends, MessageSources sources, SubscriptionRegistry subscriptions) {}

    private final Broker broker;
    private final Engine engine;
    private final DestinationFactory destinations;

    /** {@code queues} and {@code topics} make the API's destination objects from their names. */
    public JmsBroker(Broker broker, Function<String, Queue> queues, Function<String, Topic> topics) {
        this.broker = broker;
        engine = broker.engine();
        destinations = new DestinationFactory(queues, topics, null);
    }

    public Routing routingFor(Supplier<Caller> caller, boolean autoCreate) {
        Catalogs catalogs = engine.catalogs();
        QueueResolver queues = new QueueResolver(catalogs, caller, autoCreate);
        SubscriptionRegistry subscriptions =
                new SubscriptionRegistry(catalogs, engine.mailboxes(), broker.mailboxUsers(), caller);
        return new Routing(
                new SendRouter(catalogs, queues),
                new MessageSources(catalogs, engine.mailboxes(), engine.clock(), engine::browse, queues, subscriptions),
                subscriptions);
    }

    public void requireOpen() {
        engine.lifecycle().requireOpen();
    }

    /** Checks the credentials, and returns what gives the user for each statement. */
    public Supplier<Caller> signOn(@Nullable Credentials credentials) {
        return engine.callers().signOn(credentials);
    }

    public BrokerConnection connect() {
        return broker.connect();
    }

    public Transactions transactions() {
        return engine.transactions();
    }

    public Tracing tracing() {
        return transactions().tracing();
    }

    public Signals signals() {
        return engine.signals();
    }

    public DestinationFactory destinations() {
        return destinations;
    }

    public long currentTimeMillis() {
        return engine.clock().millis();
    }

    /** A handle for a new message, from which its JMSMessageID is made. */
    public UUID newMessageHandle() {
        return Handles.plain(engine.ids().get());
    }
}
