package dev.parley.runtime.activation;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.store.Claim;
import java.util.HashSet;
import java.util.Set;

/** Counts this node's readers against {@link ReceiveSource#readerLimit}. Thread-safe. */
final class ReaderPlaces {

    /** Counted by their sources each time, so that a reader follows its service to another queue. */
    private final Set<QueueReader> readers = new HashSet<>();

    /** Gives the reader a place, if its queue has one free. */
    synchronized boolean take(QueueReader reader, Catalog catalog) {
        readers.add(reader);
        if (isOverLimit(reader, catalog)) {
            readers.remove(reader);
            return false;
        }
        return true;
    }

    /** A queue can have too many readers after its limit has been lowered, or a service has been moved onto it. */
    synchronized boolean isOverLimit(QueueReader reader, Catalog catalog) {
        Claim.ReaderLimit limit = reader.source().readerLimit(catalog);
        return limit != null
                && readers.stream()
                                .filter(other -> other.source().isOn(limit.queue(), catalog))
                                .count()
                        > limit.readers();
    }

    /** Does nothing for a reader that has no place. */
    synchronized void free(QueueReader reader) {
        readers.remove(reader);
    }
}
