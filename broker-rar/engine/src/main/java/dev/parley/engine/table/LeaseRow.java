package dev.parley.engine.table;

import java.util.UUID;

/**
 * Something that one node has until a time, by the store's clock.
 *
 * @param id what is leased: the right to transmit, or the node's own id for as long as it counts as alive
 */
public record LeaseRow(UUID id, UUID holder, long expiresAt) implements Row {}
