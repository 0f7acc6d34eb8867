package dev.parley.amqp.client;

import dev.parley.jms.client.JmsConnection;
import java.util.Set;
import java.util.UUID;

/**
 * Who a connection is.
 *
 * @param address the client's end of the socket
 * @param containerId the client's name for itself, which is its JMS client id
 */
public record ClientNames(UUID id, String address, String login, String containerId) {
    /** The names by which a subscription with noLocal knows this publisher. */
    Set<String> asPublisher() {
        return Set.of(asConnection(), asClient());
    }

    String asConnection() {
        return "connection:" + id;
    }

    String asClient() {
        return JmsConnection.clientName(containerId);
    }

    @Override
    public String toString() {
        return "the AMQP client '%s' at %s".formatted(login, address);
    }
}
