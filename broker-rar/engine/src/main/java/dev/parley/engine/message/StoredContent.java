package dev.parley.engine.message;

import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.admin.MessageContent;
import dev.parley.engine.model.Message;
import dev.parley.engine.xml.BodyText;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Shows a stored message to an operator. */
public interface StoredContent extends MessageContent {

    Message message();

    @Override
    default MessageKind kind() {
        return message().kind();
    }

    @Override
    default String type() {
        return message().label().type();
    }

    @Override
    default Validation validation() {
        return message().label().validation();
    }

    @Override
    default long sequenceNumber() {
        return message().sequence();
    }

    @Override
    default Instant enqueuedAt() {
        return Instant.ofEpochMilli(message().enqueuedAt());
    }

    @Override
    default byte[] body() {
        return message().content().body().clone();
    }

    @Override
    default String text() {
        return Envelope.textOf(message());
    }

    @Override
    default String text(Charset charset) {
        return BodyText.decode(message().content().body(), charset);
    }

    @Override
    default Map<String, Object> headers() {
        return Envelope.of(message().content()).headers();
    }

    @Override
    default int failures() {
        return message().failures().count();
    }

    @Override
    default Optional<String> lastFailure() {
        return Optional.ofNullable(message().failures().lastCause());
    }
}
