package dev.parley.engine.store;

import dev.parley.engine.model.Rank;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A request to lock the next group that has messages.
 *
 * @param services whose messages count
 * @param contracts whose dialogs count; all if empty
 * @param skip groups to pass over as if they were locked; it includes those that the transaction holds
 * @param before only dialogs of a better rank count
 * @param readerLimit for a listener on a queue with MAX_QUEUE_READERS
 * @param frontOnly whether the store may give up after the first few messages  of each service
 * @param freesRepeats whether a group is left unlocked if its first message has failed or is marked. The caller may be
 *     unable to take such a message, and cannot free a lock before its transaction ends
 *
 */
public record Claim(
        Set<Integer> services,
        Set<Integer> contracts,
        Set<UUID> skip,
        Rank before,
        Budget budget,
        @Nullable ReaderLimit readerLimit,
        boolean frontOnly,
        boolean freesRepeats) {

    /** How many transactions may hold such a claim on the queue at once. A store that serves one node ignores it. */
    public record ReaderLimit(int queue, int readers) {}

    public Claim(Set<Integer> services, Set<Integer> contracts, Set<UUID> skip, Rank before, Budget budget) {
        this(services, contracts, skip, before, budget, null, false, false);
    }

    public Claim within(@Nullable ReaderLimit limit) {
        return new Claim(services, contracts, skip, before, budget, limit, frontOnly, freesRepeats);
    }

    public Claim atFrontOnly() {
        return new Claim(services, contracts, skip, before, budget, readerLimit, true, freesRepeats);
    }

    public Claim freeingRepeats() {
        return new Claim(services, contracts, skip, before, budget, readerLimit, frontOnly, true);
    }
}
