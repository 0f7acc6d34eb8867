package dev.parley.broker.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.postgres.script.Schema;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class HyphenatedSchemaTest {

    @Test
    void theFunctionsAndTheViewsWork() throws Exception {
        String url = PostgresServer.common().url();
        try (Cluster cluster = new Cluster(new Schema(PostgresServer.newSchemaName() + "--my-parley"));
                SqlClient sql = SqlClient.connect(url, cluster.schema)) {
            Broker broker = cluster.starting(url).await(BrokerTest.PATIENCE);
            broker.definitions().apply(BrokerTest.SERVICES);

            sql.begin("hello");

            await().until(() ->
                    sql.value("SELECT count(*) FROM parley.queue_messages").equals("1"));
            assertThat(Cluster.next(broker, "ServerQueue").text()).isEqualTo("hello");
            assertThat(sql.refusal("SELECT parley.begin_dialog('client', 'Server', 'Talk')"))
                    .contains("'Client'");
        }
    }
}
