package dev.parley.jms.routing;

import dev.parley.engine.Engine;
import dev.parley.engine.model.Handles;
import dev.parley.engine.monitor.ClientRegistry;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Signals;
import dev.parley.engine.security.Caller;
import dev.parley.engine.security.Credentials;
import dev.parley.engine.trace.Tracing;
import dev.parley.engine.transaction.Transactions;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.destination.DestinationFactory;
import dev.parley.jms.destination.DestinationNameCheck;
import dev.parley.jms.support.JmsHost;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.BrokerConnection;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the JMS provider needs of one broker, and the only JMS class that sees its engine. Thread-safe. */
public final class JmsBroker {

    /** Sends, consumers and subscriptions, with the permissions of one connection's user. */
    public record Routing(SendRouter sends, MessageSources sources, SubscriptionRegistry subscriptions) {}

    private static final Logger LOG = LoggerFactory.getLogger(JmsBroker.class);

    /** The unknown logins that have been logged. Their number is limited, as they may come from user input. */
    private static final Set<String> FOREIGN_LOGINS = ConcurrentHashMap.newKeySet();

    private static final int MAX_FOREIGN_LOGINS = 100;

    private final Broker broker;
    private final Engine engine;
    private final DestinationFactory destinations;
    private final JmsHost host;

    /** {@code queues} and {@code topics} make the API's destination objects from their names. */
    public JmsBroker(Broker broker, Function<String, Queue> queues, Function<String, Topic> topics) {
        this(broker, queues, topics, JmsHost.NONE);
    }

    public JmsBroker(Broker broker, Function<String, Queue> queues, Function<String, Topic> topics, JmsHost host) {
        this.broker = broker;
        this.host = host;
        engine = broker.engine();
        destinations = new DestinationFactory(queues, topics, null);
    }

    public Routing routingFor(Supplier<Caller> caller, JmsOptions options) {
        Catalogs catalogs = engine.catalogs();
        QueueResolver queues = new QueueResolver(catalogs, caller, options, host);
        SubscriptionRegistry subscriptions =
                new SubscriptionRegistry(catalogs, engine.mailboxes(), broker.mailboxUsers(), caller);
        return new Routing(
                new SendRouter(catalogs, queues),
                new MessageSources(catalogs, engine.mailboxes(), engine.clock(), engine::browse, queues, subscriptions),
                subscriptions);
    }

    public ImportTargets importTargets(JmsOptions options) {
        Supplier<Caller> owner = () -> Caller.OWNER;
        return new ImportTargets(
                new QueueResolver(engine.catalogs(), owner, options, host),
                routingFor(owner, options).subscriptions());
    }

    /** Where the broker keeps its messages, for a person to read. */
    public String storeDescription() {
        return engine.store().description();
    }

    public void requireOpen() {
        engine.lifecycle().requireOpen();
    }

    /** Checks the credentials, and returns what gives the user for each statement. */
    public Supplier<Caller> signOn(@Nullable Credentials credentials) {
        return engine.callers().signOn(credentials);
    }

    /**
     * The credentials to sign on with, for an application that may give those of another provider. They count as none
     * only on a broker that has no logins at all. On any other, a misspelt or dropped login would become the owner.
     */
    public @Nullable Credentials unlessForeign(Credentials credentials) {
        String login = credentials.login();
        if (engine.limits().requireUser()
                || engine.catalogs().current().access().hasPasswords()
                || engine.catalogs().latest().access().hasPasswords()) {
            return credentials;
        }
        if (FOREIGN_LOGINS.size() < MAX_FOREIGN_LOGINS && FOREIGN_LOGINS.add(login)) {
            LOG.warn(
                    "Parley has no logins, so the JMS client that gives '{}' works as one that gives none. To restrict that client, create the login.",
                    login);
        }
        return null;
    }

    /** Whether the service exists, or the topic has a subscription. */
    public boolean holds(DestinationAddress address) {
        return DestinationNameCheck.exists(address, engine.catalogs());
    }

    public JmsHost host() {
        return host;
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

    public ClientRegistry clients() {
        return engine.clients();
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
