package dev.parley.tsql.views;

import dev.parley.admin.BrokerViews;
import dev.parley.admin.ClientInfo;
import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.ForwardedMessage;
import dev.parley.engine.link.Link;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.value.Value;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The views of this node's connections to other brokers and to clients, and of what it forwards. */
record NetworkViews(BrokerViews views) {
    @Nullable
    Table find(String name) {
        return switch (name) {
            case "sys.dm_broker_connections" -> connections();
            case "sys.dm_broker_forwarded_messages" -> forwardedMessages();
            case "parley.client_connections" -> clients();
            default -> null;
        };
    }

    private Table connections() {
        return new ViewBuilder<ConnectionInfo>()
                .column("connection_id", ConnectionInfo::id)
                .column("transport_stream_id", ConnectionInfo::id)
                .column("state", row -> number(row.state()))
                .column("state_desc", ConnectionInfo::state)
                .column("connect_time", ConnectionInfo::connectedAt)
                .column("login_time", ConnectionInfo::loggedInAt)
                .column("authentication_method", row -> row.certificateId().map(id -> "CERTIFICATE"))
                .column("principal_name", ConnectionInfo::principal)
                .column("remote_user_name", ConnectionInfo::principal)
                .column("last_activity_time", ConnectionInfo::lastActivityAt)
                .column("is_accept", ConnectionInfo::isAccepted)
                .column("login_state", row -> login(row).getKey())
                .column("login_state_desc", row -> login(row).getValue())
                .column("peer_certificate_id", ConnectionInfo::certificateId)
                .column("encryption_algorithm", row -> row.cipher().isPresent() ? 2 : 0)
                .column("encryption_algorithm_desc", row -> row.cipher().orElse("NONE"))
                .fixed("receives_posted", null)
                .column("is_receive_flow_controlled", ConnectionInfo::isReceivingPaused)
                .fixed("sends_posted", null)
                .column("is_send_flow_controlled", row -> row.sendBacklog() >= Link.FULL_BACKLOG)
                .column("total_bytes_sent", ConnectionInfo::bytesSent)
                .column("total_bytes_received", ConnectionInfo::bytesReceived)
                .column("total_fragments_sent", ConnectionInfo::packetsSent)
                .column("total_fragments_received", ConnectionInfo::packetsReceived)
                .column("total_sends", ConnectionInfo::packetsSent)
                .column("total_receives", ConnectionInfo::packetsReceived)
                .fixed("peer_arbitration_id", null)
                .column("peer_address", ConnectionInfo::address)
                .column("failure", ConnectionInfo::failure)
                .reading(needs -> views.connections().stream());
    }

    private Table clients() {
        return new ViewBuilder<ClientInfo>()
                .column("connection_id", ClientInfo::id)
                .column("peer_address", ClientInfo::address)
                .column("login_name", ClientInfo::login)
                .column("container_id", row -> Value.exact(row.containerId()))
                .column("connect_time", ClientInfo::connectedAt)
                .column("encryption_algorithm_desc", row -> row.cipher().orElse("NONE"))
                .column("messages_sent", ClientInfo::messagesSent)
                .column("messages_received", ClientInfo::messagesReceived)
                .column("producers", ClientInfo::producers)
                .column("consumers", row -> row.consumers().size())
                .column(
                        "unsettled_messages",
                        row -> row.consumers().stream()
                                .mapToInt(ClientInfo.Consumer::unsettled)
                                .sum())
                .column("open_transactions", ClientInfo::openTransactions)
                .reading(needs -> views.clients().stream());
    }

    private Table forwardedMessages() {
        return new ViewBuilder<ForwardedMessage>()
                .column("conversation_id", ForwardedMessage::conversationId)
                .column("is_initiator", ForwardedMessage::isFromInitiator)
                .column("to_service_name", row -> Value.exact(row.toService()))
                .column("to_broker_instance", ForwardedMessage::toBrokerInstance)
                .column("from_service_name", row -> Value.exact(row.fromService()))
                .column("from_broker_instance", row -> row.fromBrokerInstance().toString())
                .column("adjacent_broker_address", ForwardedMessage::nextAddress)
                .column("message_sequence_number", ForwardedMessage::sequenceNumber)
                .column("message_fragment_number", ForwardedMessage::fragmentNumber)
                .column("hops_remaining", ForwardedMessage::hopsRemaining)
                .column("time_to_live", row -> row.timeToLive().toMillis())
                .column("time_consumed", row -> row.age().toMillis())
                .fixed("message_id", null)
                .reading(needs -> views.forwardedMessages().stream());
    }

    private static int number(ConnectionInfo.State state) {
        return switch (state) {
            case CONNECTING -> 2;
            case CONNECTED -> 3;
            case LOGGED_IN -> 4;
            case CLOSED -> 5;
        };
    }

    private static Map.Entry<Integer, String> login(ConnectionInfo row) {
        if (row.loggedInAt().isPresent()) {
            return Map.entry(12, "ONLINE");
        }
        return row.failure().isPresent() ? Map.entry(13, "ERROR") : Map.entry(0, "INITIAL");
    }
}
