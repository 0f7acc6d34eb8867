package dev.parley.engine.repair;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.removal.Addressee;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps a message in order with the rest of its group when a repair posts it. */
final class OneWay {

    private OneWay() {}

    /** The name of the group to post it in: its own key, or else the id of the group that it had. Null if it was alone. */
    static @Nullable String groupOf(Addressee from, Message message) {
        Object key = Envelope.of(message.content()).headers().get(JmsHeaders.GROUP_ID);
        UUID group = requireNonNullElse(from.group(), from.facts().handle());
        if (key != null) {
            return key.toString();
        }
        return from.facts().isPlain() && Handles.isPlain(group) ? null : group.toString();
    }

    /** The message with the group's name in its headers, so that it is found again if the message fails once more. */
    static Message inGroup(Message message, @Nullable String group) {
        return group == null
                ? message
                : message.with(
                        Envelope.edit(message.content(), headers -> headers.putIfAbsent(JmsHeaders.GROUP_ID, group)));
    }

    static Message without(Message message, String header) {
        return message.with(Envelope.edit(message.content(), headers -> headers.remove(header)));
    }
}
