package dev.parley.broker.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Message;
import dev.parley.engine.xml.ErrorBody;
import java.util.Map;

/** A message that has come out of a queue, by whichever way. */
final class Arrival {
    private final MessageKind kind;
    private final long sequence;
    private final byte[] body;
    private final Map<String, Object> headers;

    Arrival(MessageKind kind, long sequence, byte[] body, Map<String, Object> headers) {
        this.kind = kind;
        this.sequence = sequence;
        this.body = body;
        this.headers = headers;
    }

    static Arrival of(ReceivedMessage message) {
        return new Arrival(message.kind(), message.sequenceNumber(), message.body(), message.headers());
    }

    static Arrival of(Message message) {
        return new Arrival(
                message.kind(),
                message.sequence(),
                message.content().body(),
                Envelope.of(message.content()).headers());
    }

    MessageKind kind() {
        return kind;
    }

    long sequence() {
        return sequence;
    }

    Map<String, Object> headers() {
        return headers;
    }

    String text() {
        return new String(body, UTF_8);
    }

    int errorCode() {
        return ErrorBody.read(body).code();
    }
}
