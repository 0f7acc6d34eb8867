package dev.parley.engine.catalog.object;

import org.jspecify.annotations.Nullable;

/**
 * A mailbox that went because its holder's lease lapsed. The holder may be alive, so the messages are set aside.
 *
 * @param id the id that the mailbox had
 * @param at when it went, in epoch milliseconds by the store's clock
 */
public record LapsedMailbox(int id, String name, @Nullable String topic, long at) implements CatalogObject {}
