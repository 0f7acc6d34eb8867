package dev.parley.admin.http.view;

import dev.parley.admin.BrokerViews;
import dev.parley.admin.ClientInfo;
import dev.parley.admin.http.exchange.RequestArguments;
import dev.parley.engine.catalog.name.QualifiedName;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The views of this node's AMQP clients and their consumers. */
final class ClientApiViews {
    private record Attached(ClientInfo client, ClientInfo.Consumer consumer) {}

    private static final ApiTable<ClientInfo> CLIENTS = ApiTable.of("id", ClientInfo::id)
            .and("address", ClientInfo::address)
            .and("login", ClientInfo::login)
            .and("containerId", ClientInfo::containerId)
            .and("connectedAt", ClientInfo::connectedAt)
            .and("cipher", ClientInfo::cipher)
            .and("messagesSent", ClientInfo::messagesSent)
            .and("messagesReceived", ClientInfo::messagesReceived)
            .and("producers", ClientInfo::producers)
            .and("consumers", client -> client.consumers().size())
            .and("openTransactions", ClientInfo::openTransactions);

    private static final ApiTable<Attached> CONSUMERS = ApiTable.<Attached>of(
                    "client", row -> row.client().id())
            .and("clientAddress", row -> row.client().address())
            .and("login", row -> row.client().login())
            .and("id", row -> row.consumer().id())
            .and("kind", row -> row.consumer().kind())
            .and("address", row -> row.consumer().address())
            .and("subscription", row -> row.consumer().subscription())
            .and("queue", row -> row.consumer().queue())
            .and("credit", row -> row.consumer().credit())
            .and("unsettled", row -> row.consumer().unsettled())
            .and("delivered", row -> row.consumer().delivered())
            .confidential("selector", row -> row.consumer().selector());

    private ClientApiViews() {}

    static Map<String, ApiView<?>> of(BrokerViews views) {
        return Map.of(
                "clients",
                ApiView.keyed(CLIENTS, Set.of(), ClientApiViews::keyOf, given -> views.clients().stream()),
                "consumers",
                ApiView.keyed(
                        CONSUMERS,
                        Set.of("client", "queue"),
                        row -> keyOf(row.client()) + "-"
                                + sortable(row.consumer().id()),
                        given -> consumers(views, given)));
    }

    private static Stream<Attached> consumers(BrokerViews views, RequestArguments given) {
        Optional<UUID> id = given.id("client");
        Optional<String> queue =
                given.text("queue").map(name -> QualifiedName.parse(name).toString());
        return views.clients().stream()
                .filter(client -> id.map(client.id()::equals).orElse(true))
                .flatMap(client -> client.consumers().stream().map(consumer -> new Attached(client, consumer)))
                .filter(row -> queue.isEmpty()
                        || row.consumer()
                                .queue()
                                .filter(queue.get()::equalsIgnoreCase)
                                .isPresent());
    }

    private static String keyOf(ClientInfo client) {
        return sortable(client.connectedAt().toEpochMilli()) + "-" + client.id();
    }

    private static String sortable(long number) {
        return HexFormat.of().toHexDigits(number);
    }
}
