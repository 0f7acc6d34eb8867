package dev.parley.engine.remote.wire;

import dev.parley.engine.model.Handles;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says whose a parcel is and where it goes. Forwarders read it, and a seal covers it.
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
        RoutingHeader label = new RoutingHeader(in.id(), in.flag(), in.name(), in.optionalName(), in.name(), in.id());
        WireReader.require(Handles.areSafeFor(label.conversation()), "a conversation id is of the wrong kind");
        return label;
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

    /** The sender's stand-in at the broker that the parcel is for. */
    public UUID remote() {
        return Handles.opposite(Handles.of(conversation, !fromInitiator));
    }
}
