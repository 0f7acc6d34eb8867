package dev.parley.runtime.activation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Delivery;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import dev.parley.testing.broker.BrokerTest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class LoggingContextTest extends BrokerTest {

    @Test
    void itFollowsTheListenerFromDialogToDialog() {
        Dialog first = talk(session).begin();
        Dialog second = talk(session).relatedTo(first).begin();
        List<Dialog> servers = List.of(server(first), server(second));
        servers.forEach(server -> send(server, "reply"));
        List<Map<String, String>> seen = new CopyOnWriteArrayList<>();

        listen(Map.of("queue", "ClientQueue", "maxMessages", "10"), delivery -> {
            seen.add(MDC.getCopyOfContextMap());
            for (ReceivedMessage unused : delivery.messages()) {
                seen.add(MDC.getCopyOfContextMap());
            }
        });

        await().untilAsserted(() -> assertThat(seen).containsExactly(idsOf(first), idsOf(first), idsOf(second)));
    }

    @Test
    void aFailedDeliveryLeavesTheThreadsContextAsItWas() throws Exception {
        CompletableFuture<Map<String, String>> left = new CompletableFuture<>();
        client("fails");

        broker.activate(ActivationOptions.parse(Map.of("queue", "ServerQueue")), connection -> new ListenerEndpoint() {
            @Override
            public void before() {
                MDC.put("parley.group", "outer");
            }

            @Override
            public void onDelivery(Delivery delivery) {
                throw new IllegalStateException("No");
            }

            @Override
            public void after(boolean failed) {
                if (failed) {
                    left.complete(MDC.getCopyOfContextMap());
                }
            }
        });

        assertThat(left.get()).isEqualTo(Map.of("parley.group", "outer"));
    }

    private static Map<String, String> idsOf(Dialog dialog) {
        return Map.of(
                "parley.handle",
                dialog.handle().toString(),
                "parley.group",
                dialog.groupId().toString(),
                "parley.conversation",
                dialog.conversationId().toString());
    }
}
