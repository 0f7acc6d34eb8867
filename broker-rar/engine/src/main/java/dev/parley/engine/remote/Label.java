package dev.parley.engine.remote;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says whose a parcel is and where it goes. Forwarders read it, and a seal covers it.
 *
 * @param toBroker null while any broker with that service will do
 */
record Label(
        UUID conversation,
        boolean fromInitiator,
        String toService,
        @Nullable String toBroker,
        String fromService,
        UUID fromBroker) {

    static Label read(WireReader in) {
        Label label = new Label(in.id(), in.flag(), in.name(), in.optionalName(), in.name(), in.id());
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

    Label reversed(UUID ownInstance) {
        return new Label(conversation, !fromInitiator, fromService, fromBroker.toString(), toService, ownInstance);
    }

    /** The sender's stand-in at the broker that the parcel is for. */
    UUID standIn() {
        return Handles.opposite(Handles.of(conversation, !fromInitiator));
    }
}
