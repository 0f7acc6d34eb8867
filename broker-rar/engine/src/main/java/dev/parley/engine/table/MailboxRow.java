package dev.parley.engine.table;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A subscription, a temporary destination or a client id. The id is a hash of the name.
 *
 * @param service the number under which its messages are stored
 * @param topic null unless it is a subscription, as are the selector and the excluded publisher
 * @param creator the user that it belongs to; null if that was not recorded
 */
public record MailboxRow(
        UUID id,
        int service,
        Kind kind,
        String name,
        boolean durable,
        @Nullable Integer creator,
        @Nullable String topic,
        @Nullable String selector,
        @Nullable String excluded,
        boolean shared)
        implements Row {

    /** What a mailbox stands for. */
    public enum Kind {
        SUBSCRIPTION,
        TEMPORARY_DESTINATION,
        CLIENT_ID
    }
}
