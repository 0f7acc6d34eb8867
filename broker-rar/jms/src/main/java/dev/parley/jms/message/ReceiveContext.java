package dev.parley.jms.message;

import dev.parley.jms.destination.DestinationFactory;
import dev.parley.jms.support.JmsErrors;

/**
 * What a received message needs from whoever received it.
 *
 * @param destinations makes the queues and topics that the message's headers name
 * @param heapWasFull called if the heap runs out while the body is read
 */
public record ReceiveContext(
        AllowedClasses classes,
        JmsErrors.Action acknowledgement,
        DestinationFactory destinations,
        Runnable heapWasFull) {}
