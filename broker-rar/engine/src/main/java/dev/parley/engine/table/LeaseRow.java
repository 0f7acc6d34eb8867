package dev.parley.engine.table;

import java.util.UUID;

/**
 * Something that one node has until a time, by the store's clock.
 *
 * @param id the fixed id of the right to transmit, a node's own id for the lease that shows it to be alive, or a hash of
 *     a queue's id for the lease of consumers that fetch ahead
 */
public record LeaseRow(UUID id, UUID holder, long expiresAt) implements Row {}
