package dev.parley.engine.sql;

import org.jspecify.annotations.Nullable;

/**
 * A message as SQL gives it.
 *
 * @param text whether the body is text in UTF-8
 * @param headers a JSON object
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record RequestedMessage(
        String type, byte[] body, boolean text, @Nullable String headers) {}
