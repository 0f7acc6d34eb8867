package dev.parley.broker.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.XABrokerSession;
import dev.parley.engine.Engine;
import dev.parley.engine.node.Limits;
import dev.parley.engine.remote.RemoteMessaging;
import dev.parley.engine.security.Caller;
import dev.parley.engine.store.Store;
import dev.parley.engine.vault.KeyFile;
import dev.parley.jms.routing.MessageSources;
import dev.parley.jms.routing.QueueResolver;
import dev.parley.jms.routing.SendRouter;
import dev.parley.jms.routing.SubscriptionRegistry;
import dev.parley.jms.support.JmsHost;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.broker.BrokerParts;
import dev.parley.runtime.broker.MailboxUsers;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.XASession;
import dev.parley.runtime.xa.Branches;
import dev.parley.sqlite.SqliteStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A real engine and JMS layer on a real store, with no thread of its own. */
final class SimulatedBroker {
    final String name;
    final PoisonRule poisonRule;
    Engine engine;
    SendRouter sends;
    MessageSources sources;
    SubscriptionRegistry holds;

    /** How often NEW_BROKER has been run on it. */
    int generation;

    private final Path directory;
    private final SimulatedNetwork simulatedNetwork;
    private final InstantSource clock;
    private final Supplier<UUID> ids;
    private final UnaryOperator<Store> stores;
    private RemoteMessaging exchange;
    private Branches branches;

    SimulatedBroker(
            String name,
            Path parent,
            SimulatedNetwork simulatedNetwork,
            InstantSource clock,
            Supplier<UUID> ids,
            PoisonRule poisonRule,
            UnaryOperator<Store> stores) {
        this.poisonRule = poisonRule;
        this.stores = stores;
        this.name = name;
        this.simulatedNetwork = simulatedNetwork;
        this.clock = clock;
        this.ids = ids;
        directory = parent.resolve(name);
        start();
    }

    SimulatedBroker another(String other) {
        return new SimulatedBroker(other, directory, simulatedNetwork, clock, ids, poisonRule, stores);
    }

    void execute(String statements) {
        BrokerParts.definitions(engine, UTF_8).execute(statements);
    }

    XABrokerSession session() {
        return new XASession(connection());
    }

    BrokerConnection connection() {
        return new BrokerConnection(BrokerParts.sessionContext(engine), branches, null);
    }

    /** Returns whether there is more to do at once. */
    boolean exchange() {
        return exchange.step() == RemoteMessaging.Next.NOW;
    }

    /** Stands for a crash too, because a stop between two steps writes nothing. */
    void restart() {
        stop();
        start();
    }

    void stop() {
        exchange.close();
        engine.close();
    }

    private void start() {
        Limits limits = new Limits(Duration.ZERO, Limits.DEFAULT.maxBodySize());
        engine = new Engine(
                stores.apply(SqliteStore.open(directory)), clock, ids, limits, new KeyFile(directory.resolve("key")));
        branches = BrokerParts.branches(engine);
        QueueResolver queues =
                new QueueResolver(engine.catalogs(), () -> Caller.OWNER, JmsOptions.resolve(Map.of()), JmsHost.NONE);
        holds = new SubscriptionRegistry(engine.catalogs(), engine.mailboxes(), new MailboxUsers(), () -> Caller.OWNER);
        sends = new SendRouter(engine.catalogs(), queues);
        sources = new MessageSources(
                engine.catalogs(), engine.mailboxes(), engine.clock(), engine::browse, queues, holds);
        exchange = engine.connect(simulatedNetwork.newPort());
        exchange.start(() -> {});
    }

    @Override
    public String toString() {
        return name;
    }
}
