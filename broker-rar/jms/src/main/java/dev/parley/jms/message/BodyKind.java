package dev.parley.jms.message;

import dev.parley.OutgoingMessage;
import dev.parley.engine.message.JmsHeaders;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The type of message that a body is read back as. The names are a stored format. */
enum BodyKind {
    NONE,
    TEXT,
    NULL_TEXT,
    BYTES,
    MAP,
    STREAM,
    OBJECT;

    static Optional<BodyKind> of(Map<String, Object> headers) {
        return Stream.of(values())
                .filter(kind -> kind.name().equals(headers.get(JmsHeaders.BODY)))
                .findFirst();
    }

    OutgoingMessage mark(OutgoingMessage message) {
        return message.withHeader(JmsHeaders.BODY, name());
    }
}
