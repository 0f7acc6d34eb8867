package dev.parley.engine.removal;

import dev.parley.MessageKind;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import java.util.LinkedHashMap;
import java.util.Map;

/** Makes a dead letter: the original message, with headers that say where it is from and why it was set aside. */
final class DeadLetter {

    /** JMS shows headers with this prefix as properties, and does not send them on. */
    private static final String PREFIX = "JMS_SSB_Dead";

    private DeadLetter() {}

    static Message of(SetAsideMessage kept) {
        Content content = kept.message().content();

        Map<String, Object> origin = new LinkedHashMap<>();
        origin.put(PREFIX + "Service", kept.service());
        origin.put(PREFIX + "FarService", kept.farService());
        origin.put(PREFIX + "Contract", kept.contract());
        origin.put(PREFIX + "Dialog", kept.dialog().toString());
        origin.put(PREFIX + "Conversation", kept.conversationId().toString());
        origin.put(PREFIX + "Sequence", kept.sequenceNumber());
        origin.put(PREFIX + "At", kept.at());
        origin.put(PREFIX + "Attempts", kept.failures());
        origin.put(PREFIX + "Reason", kept.reason().name());
        origin.put(PREFIX + "Cause", kept.rootCause());
        return new Message(
                0,
                new Message.Label(MessageKind.APPLICATION, kept.type(), kept.validation()),
                Envelope.of(content).withHeaders(origin).around(content.body()),
                kept.at());
    }
}
