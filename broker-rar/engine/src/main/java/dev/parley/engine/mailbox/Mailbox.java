package dev.parley.engine.mailbox;

import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A subscription, temporary destination or client id. A JMS client makes it at run time, and each node that uses it
 * holds it. Plain messages are sent to it as they are to a service.
 *
 * @param id takes the place of a service's id
 * @param name unique among mailboxes
 * @param durable whether it outlasts its holders
 * @param holders the running nodes that are using it
 * @param creator the id of the user that it belongs to; null if that was not recorded when it was made
 */
public record Mailbox(
        int id,
        String name,
        Purpose purpose,
        boolean durable,
        Set<UUID> holders,
        @Nullable Integer creator) {

    /** Mailbox ids are drawn at random from this value up, as mailboxes are made too often to share a counter. */
    public static final int FIRST_ID = 1 << 30;

    // The queue under which the metrics and the views show all mailboxes.
    public static final int QUEUE_ID = 4;
    public static final String QUEUE_SCHEMA = "sys";
    public static final String QUEUE_NAME = "mailboxes";

    /** What a mailbox stands for. */
    public sealed interface Purpose {}

    /**
     * A subscription to a topic.
     *
     * @param selector empty for all messages
     * @param excluded the publisher whose messages it does not get; empty for none
     */
    public record Subscription(String topic, String selector, String excluded, boolean shared) implements Purpose {}

    /** A temporary queue, or the record that a temporary topic exists. */
    public record TemporaryDestination() implements Purpose {}

    /** Keeps other connections from taking a client id. It gets no messages. */
    public record ClientId() implements Purpose {}

    public Mailbox {
        holders = Set.copyOf(holders);
    }

    /** The topic; null unless this is a subscription. */
    public @Nullable String topic() {
        return purpose instanceof Subscription subscription ? subscription.topic() : null;
    }

    public Mailbox withId(int changed) {
        return new Mailbox(changed, name, purpose, durable, holders, creator);
    }

    public Mailbox withHolders(Set<UUID> changed) {
        return new Mailbox(id, name, purpose, durable, changed, creator);
    }

    /** A copy with the node added to the holders, or removed from them. */
    public Mailbox withHolder(UUID node, boolean holding) {
        Set<UUID> changed = new HashSet<>(holders);
        if (holding) {
            changed.add(node);
        } else {
            changed.remove(node);
        }
        return withHolders(changed);
    }

    public Mailbox withCreator(@Nullable Integer user) {
        return new Mailbox(id, name, purpose, durable, holders, user);
    }
}
