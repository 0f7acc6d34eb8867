package dev.parley.jms.routing;

import dev.parley.MessageKind;
import dev.parley.engine.Engine;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.MessageFilter;
import dev.parley.jms.message.JmsHeaders;
import dev.parley.jms.message.MessageDecoder;
import dev.parley.jms.selector.Selector;

/** Which messages a consumer is offered. The engine sees to the delay and expiry of one-shots, and this to those on dialogs. */
final class ConsumerFilter implements MessageFilter {
    private final Engine engine;
    private final Selector selector;
    private final boolean systemMessages;

    ConsumerFilter(Engine engine, Selector selector, boolean systemMessages) {
        this.engine = engine;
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

    /** Whether the application would be given it now. */
    boolean shows(Received offer) {
        return !isHidden(offer) && !hasExpired(offer) && matches(offer);
    }

    boolean isHidden(Received offer) {
        return offer.message().kind() != MessageKind.APPLICATION && !systemMessages;
    }

    boolean hasExpired(Received offer) {
        long expiration = dialogTime(offer, JmsHeaders.EXPIRATION);
        return expiration != 0 && expiration <= engine.clock().millis();
    }

    private boolean matches(Received offer) {
        return dialogTime(offer, JmsHeaders.DELIVERY_TIME) <= engine.clock().millis()
                && (!isSelective() || selector.selects(MessageDecoder.fieldsOf(offer)));
    }

    private static long dialogTime(Received offer, String header) {
        return offer.dialog().isOneShot()
                ? 0
                : JmsHeaders.number(Envelope.of(offer.message().content()).headers(), header);
    }
}
