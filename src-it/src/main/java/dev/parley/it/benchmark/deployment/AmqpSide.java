package dev.parley.it.benchmark.deployment;

import dev.parley.it.benchmark.amqp.AmqpBroker;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jboss.dmr.ModelNode;

/** Two durable queues behind an AMQP port, on one of Artemis's journals or on Parley. */
public final class AmqpSide {
    private static final String NAME = "amqp";

    private AmqpSide() {}

    /** The acceptor of Artemis's own {@code broker.xml}, with the two changes that are documented for throughput. */
    public static void setUpArtemis(Management server, Journal journal, int port) {
        journal.addAcceptor(server, NAME, port, ModelNode.fromJSONString("""
                {"protocols": "AMQP", "useEpoll": "true", "tcpSendBufferSize": "1048576", "tcpReceiveBufferSize": "1048576",
                 "amqpCredits": "1000", "amqpLowCredits": "300", "amqpDuplicateDetection": "false", "directDeliver": "false"}
                """));
        queues(journal.broker()).forEach(queue -> journal.addQueue(server, queue));
    }

    public static void setUpParley(WildFly server) {
        StringBuilder definitions = new StringBuilder(ParleySide.services(NAME))
                .append("CREATE LOGIN %1$s WITH PASSWORD = '%2$s'; CREATE USER %1$s FOR LOGIN %1$s;%n"
                        .formatted(AmqpBroker.USER, AmqpBroker.PASSWORD));
        queues(NAME)
                .forEach(queue ->
                        definitions.append("GRANT SEND ON SERVICE::%1$s TO %2$s; GRANT RECEIVE ON %1$s TO %2$s;%n"
                                .formatted(queue, AmqpBroker.USER)));
        ParleyAdmin.deploy(server);
        ParleyAdmin.execute(server, definitions.toString());
    }

    public static AmqpBroker artemis(WildFly server, Journal journal, int port) {
        return broker(
                journal.label(),
                port,
                "jms.queue.",
                queues(journal.broker()),
                queue -> server.management()
                        .read(journal.address() + "/jms-queue=" + queue, "message-count")
                        .asLong());
    }

    public static AmqpBroker parley(WildFly server) {
        return broker("Parley", server.amqpPort(), "", queues(NAME), queue -> ParleyAdmin.depth(server, queue));
    }

    private static AmqpBroker broker(
            String label, int port, String prefix, List<String> queues, ToLongFunction<String> depth) {
        return new AmqpBroker(
                label,
                port,
                prefix + queues.get(0),
                prefix + queues.get(1),
                () -> queues.stream().mapToLong(depth).sum());
    }

    private static List<String> queues(String side) {
        return List.of(side + "_requests", side + "_replies");
    }
}
