package dev.parley.engine.listing;

import dev.parley.engine.model.Span;
import java.util.Set;

/**
 * Messages that a store finds by index: those with any of these keys, or in any of these places. A key is a hash, so the
 * caller must check what is found.
 *
 * @param places each is one message of a queue
 */
public record Lookup(Set<Long> correlationKeys, Set<Long> idKeys, Set<Span> places) {}
