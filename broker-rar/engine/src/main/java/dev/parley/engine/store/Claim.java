package dev.parley.engine.store;

import java.util.Set;
import java.util.UUID;

/**
 * A request for the next group.
 *
 * @param services whose messages count
 * @param contracts whose dialogs count; all if empty
 * @param skip groups to pass over as if they were locked; it includes those that the transaction holds
 * @param before only dialogs of a better rank count
 */
public record Claim(Set<Integer> services, Set<Integer> contracts, Set<UUID> skip, Rank before, Budget budget) {}
