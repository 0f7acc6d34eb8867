package dev.parley.amqp;

import dev.parley.amqp.client.SharedResources;
import dev.parley.amqp.limit.AmqpLimits;
import dev.parley.amqp.protocol.AmqpPort;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsHost;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.BrokerPlugin;
import dev.parley.runtime.config.PortSettings;
import dev.parley.runtime.config.Settings;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The AMQP port of one broker. It starts after the broker has opened, and stops before that closes. */
public final class AmqpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AmqpServer.class);

    /** The runtime finds this class with {@link java.util.ServiceLoader}. */
    public static final class Plugin implements BrokerPlugin {
        @Override
        public Runnable start(Broker broker, Executor threads, Settings settings) {
            Optional<AmqpServer> server = AmqpServer.start(broker, threads, settings);
            return () -> server.ifPresent(AmqpServer::close);
        }
    }

    private final AmqpPort port;
    private final InetSocketAddress address;

    private AmqpServer(PortSettings where, Broker broker, Executor threads, Settings settings) {
        JmsHost host = ServiceLoader.load(JmsHost.Provider.class, AmqpServer.class.getClassLoader())
                .findFirst()
                .map(JmsHost.Provider::host)
                .orElse(JmsHost.NONE);
        SharedResources shared = SharedResources.of(
                new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new, host),
                host.options(),
                AmqpLimits.of(settings, Runtime.getRuntime().maxMemory()));
        port = new AmqpPort(where, shared, threads);
        address = port.open();
        LOG.info(
                "Parley listens for AMQP clients on {}://{}.",
                where.tls() == null ? "amqp" : "amqps",
                AmqpPort.place(address));
    }

    /** Empty unless {@code amqpPort} is set. */
    static Optional<AmqpServer> start(Broker broker, Executor threads, Settings settings) {
        return PortSettings.of(settings.values(), "amqp", "passwords")
                .map(where -> new AmqpServer(where, broker, threads, settings));
    }

    InetSocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        port.close();
    }
}
