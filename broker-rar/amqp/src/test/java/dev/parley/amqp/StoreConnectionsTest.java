package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.amqp.RawClient.Got;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.engine.Receiver;
import org.junit.jupiter.api.Test;

/** On PostgreSQL, a consumer with unsettled messages has one of the store's connections. */
class StoreConnectionsTest extends AmqpTest {
    @Test
    void consumersTakeTurnsAtHalfOfThemAndLeaveTheRest() {
        server = serve(broker, Map.of("store", "jdbc:postgresql:unused", "maxConnections", "4"));
        send(ORDERS, numbered("m", 5));
        List<RawClient> clients = Stream.generate(this::raw).limit(3).toList();
        List<Receiver> links =
                clients.stream().map(client -> client.receiver("orders", 0)).toList();
        Got first = clients.get(0).drain(links.get(0)).get(0);
        assertThat(clients.get(1).drain(links.get(1))).hasSize(1);

        assertThat(clients.get(2).drain(links.get(2))).isEmpty();
        assertThat(clients.get(2).send(clients.get(2).sender("replies"), RawClient.text("sent")))
                .isInstanceOf(Accepted.class);
        assertThat(text(next(ORDERS))).isEqualTo("m2");
        links.get(2).flow(1);
        clients.get(2).flush();
        clients.get(0).accept(first);

        assertThat(clients.get(2).next(links.get(2)).value()).isEqualTo("m3");
    }
}
