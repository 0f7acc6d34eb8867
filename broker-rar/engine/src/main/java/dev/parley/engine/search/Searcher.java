package dev.parley.engine.search;

import dev.parley.engine.poison.DeliveryTracker;
import dev.parley.engine.work.GroupHolders;
import dev.parley.engine.work.UnitOfWork;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A searching transaction, and what it can tell about a group without asking the store. */
public record Searcher(UnitOfWork unit, DeliveryTracker tracker) {

    GroupHolders.Holder self() {
        return unit.owner();
    }

    /** The transaction of this node that is certain to hold the group. */
    GroupHolders.@Nullable Holder holderOf(UUID group) {
        GroupHolders.Holder holder = unit.holders().of(group);
        return holder == null || holder.mayHaveBeenForced() ? null : holder;
    }

    /** Whether a branch of this node has held the group since a prepare some time ago, unless an operator has forced it. */
    boolean isInDoubt(UUID group) {
        GroupHolders.Holder holder = unit.holders().of(group);
        return holder != null && holder.mayHaveBeenForced();
    }

    /** Whether this node keeps the group from its readers, as after a failure. */
    boolean isPaused(UUID group) {
        return tracker.redelivery().holdsBack(group, tracker.consumed()) || unit.isReservedForOthers(group);
    }

    /** Whether the transaction must hear the outcome of one of the group's messages before it takes another. */
    boolean hasAcquiredFrom(UUID group) {
        return tracker.consumed().acquired().hasGroup(group);
    }
}
