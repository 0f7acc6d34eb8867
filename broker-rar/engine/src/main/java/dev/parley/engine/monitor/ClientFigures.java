package dev.parley.engine.monitor;

import java.util.Map;

/**
 * The remote clients of one node. The last three figures count from the opening of its port.
 *
 * @param consumers those of dialogs and browsers included
 * @param consumersByQueue by the queue's full name; one with no consumer has no entry
 * @param unsettled the messages that consumers have been given, and that have no outcome yet
 * @param waitingConsumers those that wait for their turn at a connection to the store
 */
public record ClientFigures(
        long connections,
        long consumers,
        Map<String, Long> consumersByQueue,
        long unsettled,
        long waitingConsumers,
        long failedSignOns,
        long refusedConnections,
        long rejectedSends) {}
