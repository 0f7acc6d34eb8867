package dev.parley.engine.removal;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.PlainMessage;
import java.util.Optional;

/** The service that gets the one-way messages whose time to live has run out, if somebody has defined it. WildFly gives Artemis's this name. */
public final class ExpiryQueue {
    public static final String SERVICE = "ExpiryQueue";

    private ExpiryQueue() {}

    /** Empty if the message is to be destroyed, as one is that expires in that service's own queue. */
    static Optional<Service> of(PlainMessage expired, Catalog catalog) {
        return catalog.services()
                .find(SERVICE)
                .filter(service -> service.id() != expired.service() && catalog.acceptsPlainMessages(service.id()));
    }

    /** The message with no time to live, and with two headers of a dead letter: where it waited, and when it expired. */
    static Message entry(Message expired, String origin, long expiredAt, long now) {
        Content content = Envelope.edit(expired.content(), headers -> {
            headers.remove(JmsHeaders.EXPIRATION);
            headers.put(DeadLetter.SERVICE, origin);
            headers.put(DeadLetter.AT, expiredAt);
        });
        return new Message(0, expired.label(), content, now);
    }
}
