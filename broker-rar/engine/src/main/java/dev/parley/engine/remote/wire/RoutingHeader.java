package dev.parley.engine.remote.wire;

import dev.parley.engine.model.Handles;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The sender and the destination of a segment. Forwarders read it, and dialog security authenticates it.
 *
 * @param toBroker null while any broker with that service will do
 */
public record RoutingHeader(
        UUID conversation,
        boolean fromInitiator,
        String toService,
        @Nullable String toBroker,
        String fromService,
        UUID fromBroker) {

    static RoutingHeader read(WireReader in) {
        RoutingHeader routing = new RoutingHeader(in.id(), in.flag(), in.name(), in.optionalName(), in.name(), in.id());
        WireReader.require(Handles.areSafeFor(routing.conversation()), "a conversation id is of the wrong kind");
        return routing;
    }

    void write(WireWriter out) {
        out.id(conversation)
                .flag(fromInitiator)
                .text(toService)
                .optionalText(toBroker)
                .text(fromService)
                .id(fromBroker);
    }

    public RoutingHeader reversed(UUID ownInstance) {
        return new RoutingHeader(
                conversation, !fromInitiator, fromService, fromBroker.toString(), toService, ownInstance);
    }

    /** The handle of the remote endpoint that represents the sender on the receiving broker. */
    public UUID remote() {
        return Handles.opposite(Handles.of(conversation, !fromInitiator));
    }
}
