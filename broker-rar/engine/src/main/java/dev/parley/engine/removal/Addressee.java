package dev.parley.engine.removal;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.model.ConversationEndpoint;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The side that a message was meant for, with all that a replay needs to know of it.
 *
 * @param group null if the message had not arrived
 */
public record Addressee(DialogFacts facts, @Nullable UUID group, int priority) {

    public static Addressee of(ConversationEndpoint.Terms terms, UUID group, Catalog catalog) {
        return new Addressee(DialogFacts.of(terms, catalog), group, terms.priority());
    }

    public static Addressee farSideOf(ConversationEndpoint.Terms sender, Catalog catalog) {
        return new Addressee(DialogFacts.farSideOf(sender, DialogFacts.of(sender, catalog)), null, sender.priority());
    }
}
