package dev.parley.engine.store;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * All that one transaction changes. A store applies the lists atomically, in the order declared.
 *
 * @param added new endpoints; a target's group is new too, and not locked
 * @param updated endpoints with a new state, counters or schedule
 * @param moved endpoints that change to their new group, with their messages
 * @param removed endpoints that go, with the messages of both their boxes
 * @param taken messages that go; those that are not there are ignored
 * @param put new messages
 */
public record Changes(
        List<Endpoint> added,
        List<Endpoint> updated,
        List<Endpoint> moved,
        List<UUID> removed,
        List<Span> taken,
        List<Put> put) {

    /**
     * A new message for an endpoint, whose group the transaction need not hold. It must never be seen in the queue of an
     * endpoint that has gone; nor, unless the two transactions overlap, of one that has ended.
     */
    public record Put(Box box, UUID handle, Message message) {}

    /** No changes yet, with lists to add them to. */
    public Changes() {
        this(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
    }

    public boolean isEmpty() {
        return added.isEmpty()
                && updated.isEmpty()
                && moved.isEmpty()
                && removed.isEmpty()
                && taken.isEmpty()
                && put.isEmpty();
    }
}
