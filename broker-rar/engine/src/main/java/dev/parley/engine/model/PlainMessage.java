package dev.parley.engine.model;

import dev.parley.DialogState;
import java.util.UUID;

/**
 * Where a message with no dialog is stored, such as a plain JMS message. Its content is the {@link Message} with its
 * handle and the sequence number 0.
 *
 * @param group its own handle, unless it shares one of the {@link SharedGroups} or has been moved
 * @param service the id of a service or a mailbox
 * @param origin shown as its far service
 * @param priority from 1 to 10, the highest first
 * @param deliverAt the sweeper moves it into its queue after this time; {@link ConversationEndpoint#NEVER} once it is
 *     in its queue
 * @param expiresAt when it is destroyed; {@link ConversationEndpoint#NEVER} for never
 * @param reviewedFor the last change of definitions that has been applied to it
 */
public record PlainMessage(
        UUID handle,
        UUID group,
        int service,
        String origin,
        int priority,
        long deliverAt,
        long expiresAt,
        long reviewedFor) {

    /** The id of the contract DEFAULT, which every plain message counts as using. */
    public static final int CONTRACT = 6;

    public MessageBox box() {
        return deliverAt == ConversationEndpoint.NEVER ? MessageBox.QUEUE : MessageBox.DELAYED;
    }

    /** When the sweeper must next look at the message. */
    public long dueAt() {
        return Math.min(deliverAt, expiresAt);
    }

    /**
     * The message as the dialog API shows it: the target of a dialog whose initiator has sent one message and ended.
     */
    ConversationEndpoint asEndpoint() {
        return new ConversationEndpoint(
                new ConversationEndpoint.Terms(
                        handle,
                        new UUID(0, 0),
                        handle,
                        false,
                        service,
                        origin,
                        null,
                        CONTRACT,
                        priority,
                        expiresAt,
                        false),
                group,
                DialogState.DISCONNECTED_INBOUND,
                ConversationEndpoint.Counters.ZERO,
                new ConversationEndpoint.Schedule(deliverAt, dueAt(), ConversationEndpoint.NEVER, reviewedFor));
    }
}
