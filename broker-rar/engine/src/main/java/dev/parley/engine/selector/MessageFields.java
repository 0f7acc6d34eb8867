package dev.parley.engine.selector;

import dev.parley.MessageKind;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.message.Received;
import dev.parley.engine.message.SystemMessages;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a selector sees of a message, whoever sent it. */
public final class MessageFields {

    private static final int DEFAULT_JMS_PRIORITY = 4;

    private MessageFields() {}

    /** The message's header fields and properties. The body is not read. */
    public static Map<String, Object> of(Received received) {
        var stored = received.message();
        DialogFacts dialog = received.dialog();
        Map<String, Object> fields =
                new LinkedHashMap<>(Envelope.of(stored.content()).headers());
        fields.keySet()
                .removeIf(name -> name.startsWith(JmsHeaders.OWN)
                        && !name.startsWith(JmsHeaders.DEAD_LETTER)
                        && !name.equals(SystemMessages.REMINDER_NAME));
        fields.computeIfAbsent(JmsHeaders.MESSAGE_ID, unused -> HeaderKeys.idOf(dialog.handle(), stored.sequence()));
        fields.putIfAbsent(JmsHeaders.TIMESTAMP, stored.enqueuedAt());
        fields.putIfAbsent(JmsHeaders.DELIVERY_TIME, stored.enqueuedAt());
        fields.putIfAbsent(JmsHeaders.DELIVERY_MODE, JmsHeaders.PERSISTENT);
        fields.putIfAbsent(JmsHeaders.PRIORITY, DEFAULT_JMS_PRIORITY);
        fields.put(JmsHeaders.DELIVERY_COUNT, received.deliveries());
        if (!stored.label().type().equals(MessageType.DEFAULT.name())) {
            fields.put(JmsHeaders.TYPE, stored.label().type());
        }
        if (!dialog.isPlain() || stored.kind() == MessageKind.REMINDER) {
            fields.put(JmsHeaders.DESTINATION, "queue:" + dialog.service());
            fields.putIfAbsent(JmsHeaders.GROUP_ID, received.group().toString());
            fields.put(JmsHeaders.GROUP, received.group().toString());
            fields.put(JmsHeaders.OWN + "Kind", stored.kind().name());
        }
        if (!dialog.isPlain()) {
            fields.put(JmsHeaders.HANDLE, dialog.handle().toString());
            fields.put(JmsHeaders.OWN + "Sequence", stored.sequence());
            fields.put(JmsHeaders.OWN + "Contract", dialog.contract());
        }
        return fields;
    }
}
