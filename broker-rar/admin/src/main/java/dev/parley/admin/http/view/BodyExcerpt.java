package dev.parley.admin.http.view;

import dev.parley.BrokerException;
import dev.parley.admin.MessageContent;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.StoredContent;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The start of a body, as text or else as hexadecimal digits. */
final class BodyExcerpt {

    private static final int CHARACTERS = 16_384;
    private static final Pattern NOT_TEXT = Pattern.compile("[\\x00-\\x08\\x0E-\\x1F]");

    /** No charset needs more bytes for a character. */
    private static final int WIDEST = 4;

    /** Enough for more than {@link #CHARACTERS}, even after a byte order mark and an XML declaration. */
    private static final int DECODED_BYTES = WIDEST * (CHARACTERS + 1_024);

    private BodyExcerpt() {}

    /** Empty if the body is empty or was not read. */
    static Optional<Map<String, Object>> of(MessageContent message) {
        Message stored = ((StoredContent) message).message();
        byte[] body = stored.content().isLoaded() ? stored.content().body() : new byte[0];
        if (body.length == 0) {
            return Optional.empty();
        }
        Optional<String> text = textOfStart(stored);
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

    /** Only the start is decoded. The cut may fall inside a character, so it is tried at several places. */
    private static Optional<String> textOfStart(Message message) {
        Content whole = message.content();
        if (whole.body().length <= DECODED_BYTES) {
            return textOf(message);
        }
        return IntStream.range(0, WIDEST)
                .mapToObj(less -> new Content(Arrays.copyOf(whole.body(), DECODED_BYTES - less), whole.envelope()))
                .flatMap(start ->
                        textOf(new Message(message.sequence(), message.label(), start, message.enqueuedAt())).stream())
                .findFirst();
    }

    private static Optional<String> textOf(Message message) {
        try {
            return Optional.of(Envelope.textOf(message));
        } catch (BrokerException binary) {
            return Optional.empty();
        }
    }
}
