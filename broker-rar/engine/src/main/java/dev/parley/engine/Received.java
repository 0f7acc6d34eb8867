package dev.parley.engine;

import dev.parley.engine.store.Message;
import java.util.UUID;

/**
 * A message that a transaction has consumed.
 *
 * @param uncounted its earlier deliveries, known or possible, that were not counted as failures
 */
public record Received(DialogFacts dialog, UUID group, Message message, int uncounted) {

    /** For a message that is only looked at. */
    public Received(DialogFacts dialog, UUID group, Message message) {
        this(dialog, group, message, 0);
    }

    /** How often it may have been delivered, this time included. */
    public int deliveries() {
        return message.failures().count() + uncounted + 1;
    }
}
