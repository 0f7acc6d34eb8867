package dev.parley.amqp.client;

import org.apache.qpid.proton.amqp.messaging.Source;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks for when it attaches a link to receive on.
 *
 * @param source null if it names a durable subscription by the link's name alone
 * @param presettled whether it wants each message at most once, with no outcome
 * @param transacted whether its session has a link to the transaction coordinator
 * @param largestMessage the most bytes that it takes
 */
public record SourceRequest(
        String linkName, @Nullable Source source, boolean presettled, boolean transacted, long largestMessage) {}
