package dev.parley.jms.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.MessageKind;
import dev.parley.engine.catalog.Index;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.selector.MessageFields;
import dev.parley.engine.selector.Selector;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * Decides which messages a consumer takes. It applies the delivery delay and the expiry of messages on dialogs; the
 * engine does that for plain messages.
 */
final class ConsumerFilter implements MessageFilter {
    private final InstantSource clock;
    private final Selector selector;
    private final boolean systemMessages;
    private final UUID id;
    private final Optional<Index> index;

    ConsumerFilter(InstantSource clock, Selector selector, boolean systemMessages) {
        this.clock = clock;
        this.selector = selector;
        this.systemMessages = systemMessages;
        id = UUID.nameUUIDFromBytes((systemMessages + Objects.toString(selector.text(), "")).getBytes(UTF_8));
        // A consumer also ends the dialogs whose next message is hidden or has expired, whatever its selector.
        index = selector.wantedIds()
                .map(ids -> new Index(
                        HeaderKeys.lookUp(ids.correlationIds(), ids.messageIds()),
                        new ConsumerFilter(clock, Selector.NONE, systemMessages)));
    }

    @Override
    public boolean selects(Received offer) {
        return isHidden(offer) || hasExpired(offer) || matches(offer);
    }

    @Override
    public boolean isSelective() {
        return selector.text() != null;
    }

    @Override
    public UUID id() {
        return id;
    }

    @Override
    public Optional<Index> index() {
        return index;
    }

    @Override
    public long retryAt(Received refused) {
        boolean canMove = !refused.dialog().isPlain();
        if (selector.names(JmsHeaders.DELIVERY_COUNT)
                || (canMove && (selector.names(JmsHeaders.GROUP_ID) || selector.names(JmsHeaders.GROUP)))) {
            return 0;
        }
        long expiration = dialogTime(refused, JmsHeaders.EXPIRATION);
        long deliveryTime = dialogTime(refused, JmsHeaders.DELIVERY_TIME);
        return Math.min(
                expiration == 0 ? ConversationEndpoint.NEVER : expiration,
                deliveryTime > 0 && isSelected(refused) ? deliveryTime : ConversationEndpoint.NEVER);
    }

    /** Whether the application would be given this message now. */
    boolean shows(Received offer) {
        return !isHidden(offer) && !hasExpired(offer) && matches(offer);
    }

    boolean isHidden(Received offer) {
        MessageKind kind = offer.message().kind();
        return kind != MessageKind.APPLICATION && kind != MessageKind.REMINDER && !systemMessages;
    }

    boolean hasExpired(Received offer) {
        long expiration = dialogTime(offer, JmsHeaders.EXPIRATION);
        return expiration != 0 && expiration <= clock.millis();
    }

    private boolean matches(Received offer) {
        return dialogTime(offer, JmsHeaders.DELIVERY_TIME) <= clock.millis() && isSelected(offer);
    }

    private boolean isSelected(Received offer) {
        return !isSelective() || selector.selects(MessageFields.of(offer));
    }

    private static long dialogTime(Received offer, String header) {
        return offer.dialog().isPlain()
                ? 0
                : JmsHeaders.number(Envelope.of(offer.message().content()).headers(), header);
    }
}
