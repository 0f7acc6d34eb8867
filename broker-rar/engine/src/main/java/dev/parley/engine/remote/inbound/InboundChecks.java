package dev.parley.engine.remote.inbound;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.SentBy;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.node.Limits;
import dev.parley.engine.remote.wire.Fragment;
import java.util.Optional;

/** The checks of SEND, made again for a message from another broker, whose definitions may differ. */
final class InboundChecks {
    private InboundChecks() {}

    /** What can be told from any piece of a message. The terms are the sender's. */
    static Optional<DialogError> before(
            Catalog catalog, Limits limits, ConversationEndpoint.Terms sender, Fragment fragment) {
        String name = fragment.type();
        int bodySize = fragment.size() - fragment.envelopeSize();
        if (bodySize > limits.maxBodySize()) {
            return refusal(
                    -8459,
                    "A body has %d bytes, and the receiving broker takes bodies of %d. Send it in parts, or raise parley.maxBodySize there."
                            .formatted(bodySize, limits.maxBodySize()));
        }
        if (fragment.envelopeSize() > Limits.MAX_ENVELOPE_SIZE) {
            return refusal(
                    -8459,
                    "The headers of a message take %d bytes, and the limit is %d. Put large values in the body."
                            .formatted(fragment.envelopeSize(), Limits.MAX_ENVELOPE_SIZE));
        }
        if (name == null) {
            return Optional.empty();
        }
        MessageType type = catalog.messageTypes().find(name).orElse(null);
        if (type == null) {
            return refusal(
                    -8428,
                    "The receiving broker has no message type '%s'.%s Define it alike on both brokers."
                            .formatted(name, catalog.messageTypes().caseHint(name)));
        }
        Contract contract = catalog.contracts().get(sender.contract());
        SentBy sentBy = contract.messageTypes().get(type.id());
        if (sentBy != null && sentBy.allows(sender.initiator())) {
            return Optional.empty();
        }
        int wrongSide = sender.initiator() ? -8457 : -8437;
        return refusal(
                sentBy == null ? -8498 : wrongSide,
                "On the receiving broker, contract '%s' does not let the %s send '%s'. Define it alike on both brokers."
                        .formatted(contract.name(), sender.initiator() ? "initiator" : "target", name));
    }

    /** Headers that cannot be read would fail every RECEIVE of their message. */
    static Optional<DialogError> ofEnvelope(Content content) {
        try {
            Envelope.of(content);
            return Optional.empty();
        } catch (BrokerException e) {
            return refusal(
                    -8472, "The headers of a message are malformed. The sending broker does not follow the protocol.");
        }
    }

    private static Optional<DialogError> refusal(int code, String description) {
        return Optional.of(new DialogError(code, description));
    }
}
