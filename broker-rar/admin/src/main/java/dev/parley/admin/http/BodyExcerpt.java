package dev.parley.admin.http;

import dev.parley.BrokerException;
import dev.parley.admin.MessageContent;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The start of a body, as text or else as hexadecimal digits. */
final class BodyExcerpt {

    private static final int CHARACTERS = 16_384;
    private static final Pattern NOT_TEXT = Pattern.compile("[\\x00-\\x08\\x0E-\\x1F]");

    private BodyExcerpt() {}

    /** Empty if the body is empty or was not read. */
    static Optional<Map<String, Object>> of(MessageContent message) {
        byte[] body = message.body();
        if (body.length == 0) {
            return Optional.empty();
        }
        Optional<String> text = textOf(message);
        Optional<String> start =
                text.map(BodyExcerpt::startOf).filter(NOT_TEXT.asPredicate().negate());
        if (start.isPresent()) {
            return Optional.of(Map.of("text", start.get(), "truncated", !start.equals(text)));
        }
        int length = Math.min(body.length, CHARACTERS / 2);
        return Optional.of(Map.of("hex", HexFormat.of().formatHex(body, 0, length), "truncated", length < body.length));
    }

    private static String startOf(String text) {
        if (text.length() <= CHARACTERS) {
            return text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(CHARACTERS)) ? CHARACTERS - 1 : CHARACTERS);
    }

    private static Optional<String> textOf(MessageContent message) {
        try {
            return Optional.of(message.text());
        } catch (BrokerException binary) {
            return Optional.empty();
        }
    }
}
