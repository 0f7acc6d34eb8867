package dev.parley.engine.sql;

import org.jspecify.annotations.Nullable;

/**
 * A one-way message that SQL has asked for.
 *
 * @param groupKey messages to one service with the same key form a group
 */
public record RequestedPost(String service, @Nullable String groupKey, RequestedMessage message) {

    /** The header that names the group of a plain message. */
    public static final String GROUP_HEADER = "JMSXGroupID";
}
