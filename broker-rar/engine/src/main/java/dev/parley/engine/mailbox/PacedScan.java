package dev.parley.engine.mailbox;

import java.util.Collection;
import java.util.function.Predicate;

/**
 * Removes the stale entries of a collection that has one for each queue or mailbox. The more entries stay, the more
 * calls pass until the next scan, so that the mean cost of a call does not grow with them. For one thread at a time.
 */
public final class PacedScan {

    private static final int ENTRIES_PER_CALL = 100;

    private int callsToSkip;

    public <T> void removeIf(Collection<T> entries, Predicate<T> stale) {
        if (callsToSkip-- <= 0) {
            entries.removeIf(stale);
            callsToSkip = entries.size() / ENTRIES_PER_CALL;
        }
    }
}
