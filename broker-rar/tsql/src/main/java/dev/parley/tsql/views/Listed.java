package dev.parley.tsql.views;

import dev.parley.admin.MessageContent;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.view.ListedBody;
import dev.parley.engine.view.Views;
import dev.parley.tsql.value.StoredBodies;
import dev.parley.tsql.value.Value;
import java.util.stream.Stream;

/** A message of a view, with the value of its body. A row must not hold it, as the message may hold the body's bytes. */
record Listed<T extends MessageContent>(T message, Value body) {
    static <T extends MessageContent> Stream<Listed<T>> of(Stream<T> messages, Views views) {
        StoredBodies bodies = new StoredBodies();
        return messages.map(message -> {
            ListedBody body = views.bodyOf(message);
            return new Listed<>(
                    message, bodies.valueOf(body.size(), body.read(), body.reader(), Envelope.encodingOf(message)));
        });
    }
}
