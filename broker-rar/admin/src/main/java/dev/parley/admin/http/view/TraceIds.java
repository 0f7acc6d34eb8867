package dev.parley.admin.http.view;

import dev.parley.admin.MessageContent;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a message's trace id from its header {@code traceparent}, as W3C Trace Context defines that. */
final class TraceIds {

    /** A later version may add fields. An id of all zeros is invalid, and so is the version ff. */
    private static final Pattern TRACEPARENT = Pattern.compile(
            "(?!ff|00.{54})[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}(?:-.+)?");

    private TraceIds() {}

    static Optional<String> of(MessageContent message) {
        return Optional.ofNullable(message.headers().get("traceparent"))
                .map(header -> TRACEPARENT.matcher(header.toString()))
                .filter(Matcher::matches)
                .map(header -> header.group(1));
    }
}
