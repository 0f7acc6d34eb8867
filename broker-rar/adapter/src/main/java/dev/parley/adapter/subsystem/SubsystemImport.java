package dev.parley.adapter.subsystem;

import static java.util.Objects.requireNonNull;

import dev.parley.adapter.JmsServer;
import dev.parley.adapter.JmsSubsystemFactory;
import dev.parley.adapter.broker.SubsystemSettings;
import dev.parley.adapter.server.DataDirectory;
import dev.parley.adapter.wildfly.ResourceNames;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.security.Caller;
import dev.parley.engine.transaction.Statements;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.JmsConnection;
import dev.parley.jms.destination.Temporary;
import dev.parley.jms.message.ImportedMessage;
import dev.parley.jms.message.SendHeaders;
import dev.parley.jms.routing.ImportTargets;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.routing.PreparedSend;
import dev.parley.jms.selector.JmsSelectors;
import dev.parley.jms.support.JmsErrors;
import dev.parley.runtime.config.Settings;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.wildfly.spi.MessageImport;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.util.Map;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** Stores the messages that the subsystem takes from Artemis, as the broker's owner. Thread-safe. */
public final class SubsystemImport implements MessageImport {
    private final JmsSubsystemFactory factory = new JmsSubsystemFactory(Map.of("autoCreate", "true"), true);

    @Override
    public String store() throws JMSException {
        return JmsErrors.checked(() -> factory.config().broker().storeDescription());
    }

    @Override
    public String resourceName() {
        return location() instanceof StoreLocation.Datasource shared ? shared.name() : JmsSubsystemFactory.POOL;
    }

    @Override
    public boolean defines(String queue) {
        return JmsServer.INSTANCE.declaresQueue(queue);
    }

    @Override
    public Target queue(String name) throws JMSException {
        return JmsErrors.checked(() -> adding(targets().queue(name), new ParleyQueue(name)));
    }

    @Override
    public Target subscription(Subscription given) throws JMSException {
        String clientId = given.clientId();
        var subscription = new dev.parley.jms.routing.Subscription(
                clientId,
                given.name(),
                true,
                clientId == null,
                clientId != null && given.noLocal() ? JmsConnection.clientName(clientId) : null);
        return JmsErrors.checked(() -> adding(
                targets().subscription(subscription, given.topic(), JmsSelectors.parse(given.selector())),
                new ParleyTopic(given.topic())));
    }

    @Override
    public XAResource named(XAResource resource, String pool, String product, String version) {
        return ResourceNames.named(resource, pool, product, version);
    }

    private static StoreLocation location() {
        return Settings.resolve(
                        SubsystemSettings.forBroker(Map.of()),
                        DataDirectory.find().map(DataDirectory::defaultStore).orElse(null))
                .location();
    }

    private ImportTargets targets() {
        ConnectionConfig config = factory.config();
        return config.broker().importTargets(config.options());
    }

    private Target adding(ImportTargets.Target target, Destination destination) {
        ConnectionConfig config = factory.config();
        JmsBroker broker = config.broker();
        BrokerConnection connection = config.connections().get().get();
        if (location() instanceof StoreLocation.Datasource shared && !XaCheck.isXa(shared.name())) {
            // Only messages are refused, so that subscriptions still move and collect what is published.
            return (message, serialised, replyTo) -> {
                throw new JMSException(
                        "Parley's datasource %s is not XA, so a crash could lose the message or move it twice. Make it an XA datasource until the move is over."
                                .formatted(shared.name()));
            };
        }
        return (message, serialised, replyTo) -> JmsErrors.checked(() -> {
            ImportedMessage imported = new ImportedMessage(message, serialised, destinationOf(replyTo));
            SendHeaders headers = imported.headers(destination, broker.newMessageHandle(), broker.currentTimeMillis());
            PreparedSend send = target.prepare(headers, imported.encode(headers));
            return requireNonNull(connection.transaction(), "The thread has no JTA transaction.")
                    .run(Statements.as(Caller.OWNER, send::run));
        });
    }

    /** A temporary destination becomes one that does not exist, so a reply to it is refused and creates no queue. */
    private static @Nullable Destination destinationOf(@Nullable ReplyTo replyTo) {
        if (replyTo == null) {
            return null;
        }
        if (replyTo.temporary()) {
            return replyTo.topic() ? Temporary.newTopic(name -> {}) : Temporary.newQueue(name -> {});
        }
        return replyTo.topic() ? new ParleyTopic(replyTo.name()) : new ParleyQueue(replyTo.name());
    }
}
