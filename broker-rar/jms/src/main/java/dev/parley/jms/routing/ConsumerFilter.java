package dev.parley.jms.routing;

import dev.parley.MessageKind;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.MessageFilter;
import dev.parley.jms.message.JmsHeaders;
import dev.parley.jms.message.MessageDecoder;
import dev.parley.jms.selector.Selector;
import java.time.InstantSource;

/**
 * Decides which messages a consumer takes. It applies the delivery delay and the expiry of messages on dialogs; the
 * engine does that for plain messages.
 */
final class ConsumerFilter implements MessageFilter {
    private final InstantSource clock;
    private final Selector selector;
    private final boolean systemMessages;

    ConsumerFilter(InstantSource clock, Selector selector, boolean systemMessages) {
        this.clock = clock;
        this.selector = selector;
        this.systemMessages = systemMessages;
    }

    @Override
    public boolean selects(Received offer) {
        return isHidden(offer) || hasExpired(offer) || matches(offer);
    }

    @Override
    public boolean isSelective() {
        return selector.text() != null;
    }

    /** Whether the application would be given this message now. */
    boolean shows(Received offer) {
        return !isHidden(offer) && !hasExpired(offer) && matches(offer);
    }

    boolean isHidden(Received offer) {
        return offer.message().kind() != MessageKind.APPLICATION && !systemMessages;
    }

    boolean hasExpired(Received offer) {
        long expiration = dialogTime(offer, JmsHeaders.EXPIRATION);
        return expiration != 0 && expiration <= clock.millis();
    }

    private boolean matches(Received offer) {
        return dialogTime(offer, JmsHeaders.DELIVERY_TIME) <= clock.millis()
                && (!isSelective() || selector.selects(MessageDecoder.fieldsOf(offer)));
    }

    private static long dialogTime(Received offer, String header) {
        return offer.dialog().isPlain()
                ? 0
                : JmsHeaders.number(Envelope.of(offer.message().content()).headers(), header);
    }
}
