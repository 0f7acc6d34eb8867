package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.runtime.activation.Activation;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.activation.PlainListener;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What T-SQL says and shows of other brokers. */
class RemoteScriptTest extends RemoteTest {
    private static final String SEND = """
            DECLARE @h UNIQUEIDENTIFIER;
            BEGIN DIALOG @h FROM SERVICE Client TO SERVICE 'Server' ON CONTRACT Talk %s;
            SEND ON CONVERSATION @h MESSAGE TYPE Text ('%s')""";

    @Test
    void onlyADialogWithEncryptionOffGoesWithNoBinding() {
        near.query(SEND.formatted("", "default"));
        near.query(SEND.formatted("WITH ENCRYPTION = ON", "on"));
        near.query(SEND.formatted("WITH ENCRYPTION = OFF", "off"));

        assertThat(far.take(1)).containsExactly("off");
        await().untilAsserted(() -> assertThat(near.query("""
                        SELECT CAST(message_body AS VARCHAR(MAX)) FROM sys.transmission_queue
                        WHERE GET_TRANSMISSION_STATUS(conversation_handle) LIKE '%REMOTE SERVICE BINDING%'""")).containsExactlyInAnyOrder("default", "on"));
    }

    @Test
    void theViewsShowConnectionsTheirFailuresAndWhatAForwarderHolds() {
        LoopbackBroker middle = forwarder();
        far.close();
        Dialog client = client("a");
        awaitStatus(client, "holds the message back");

        assertThat(middle.query("""
                        SELECT is_accept, state, state_desc, login_state_desc, principal_name, encryption_algorithm_desc
                        FROM sys.dm_broker_connections WHERE total_bytes_received > 0""")).containsExactly("1|4|LOGGED_IN|ONLINE|public|NONE");
        assertThat(
                        middle.query(
                                "SELECT is_accept, state, login_state, peer_address FROM sys.dm_broker_connections WHERE failure IS NOT NULL"))
                .containsOnly("0|5|13|" + far.address());
        assertThat(middle.query("""
                        SELECT is_initiator, from_service_name, from_broker_instance, to_service_name, adjacent_broker_address,
                            message_sequence_number, hops_remaining
                        FROM sys.dm_broker_forwarded_messages WHERE conversation_id = '%s' AND time_to_live > 0""".formatted(client.conversationId())))
                .containsOnly("1|Client|%s|Server|%s|0|31".formatted(near.instance(), far.address()));
    }

    @Test
    void anActivatedTaskShowsItsQueuesUser() {
        far.run(
                "CREATE USER Clerk WITHOUT LOGIN; GRANT RECEIVE ON Inbox TO Clerk; ALTER QUEUE Inbox WITH ACTIVATION (EXECUTE AS 'Clerk')");
        String clerk = far.query("SELECT principal_id FROM sys.database_principals WHERE name = 'Clerk'")
                .get(0);
        CompletableFuture<Void> delivered = new CompletableFuture<>();
        CompletableFuture<Void> seen = new CompletableFuture<>();
        DialogListener listener = delivery -> {
            delivered.complete(null);
            seen.join();
        };
        client("a");
        try (Activation listening =
                far.broker.activate(ActivationOptions.parse(Map.of("queue", "Inbox")), new PlainListener(listener))) {
            try {
                assertThat(delivered).succeedsWithin(PATIENCE);
                assertThat(far.query("SELECT execute_as FROM sys.dm_broker_activated_tasks"))
                        .containsOnly(clerk);
            } finally {
                seen.complete(null);
            }
        }
    }
}
