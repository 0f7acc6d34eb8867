package dev.parley.jms.message;

import dev.parley.jms.destination.DestinationFactory;
import dev.parley.jms.support.JmsErrors;

/**
 * What a received message needs from whoever received it.
 *
 * @param destinations makes the queues and topics that the message's headers name
 */
public record ReceiveContext(
        AllowedClasses classes, JmsErrors.Action acknowledgement, DestinationFactory destinations) {}
