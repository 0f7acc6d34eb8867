package dev.parley.engine.message;

import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import java.util.UUID;

/**
 * A message that a transaction has consumed.
 *
 * @param deliveries how often it may have been delivered, this time included
 */
public record Received(DialogFacts dialog, UUID group, Message message, int deliveries) {

    /** For a message that is read without being consumed. */
    public Received(DialogFacts dialog, UUID group, Message message) {
        this(dialog, group, message, message.storedDeliveries() + 1);
    }

    public Span span() {
        return new Span(MessageBox.QUEUE, dialog.handle(), message.sequence(), message.sequence());
    }
}
