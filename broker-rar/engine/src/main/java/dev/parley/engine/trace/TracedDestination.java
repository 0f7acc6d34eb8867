package dev.parley.engine.trace;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Topic;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.ReceiveSource;
import org.jspecify.annotations.Nullable;

/**
 * The service or topic that a span is named after.
 *
 * @param temporary whether the name was made up at run time, and so must not be part of a span's name
 */
public record TracedDestination(String name, boolean temporary) {
    public static TracedDestination ofService(String name) {
        return new TracedDestination(name, false);
    }

    /** Where a reader of this source got the message from. A subscription goes by its topic. */
    public static TracedDestination of(Received message, @Nullable ReceiveSource source, Catalog catalog) {
        Integer id = source == null ? null : source.service();
        if (id == null || !catalog.mailboxes().has(id)) {
            return ofService(message.dialog().service());
        }
        Mailbox mailbox = catalog.mailboxes().get(id);
        String topic = mailbox.topic();
        return topic == null
                ? new TracedDestination(mailbox.name(), true)
                : new TracedDestination(topic, topic.startsWith(Topic.TEMPORARY_PREFIX));
    }
}
