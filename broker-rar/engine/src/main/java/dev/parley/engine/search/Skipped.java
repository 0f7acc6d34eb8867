package dev.parley.engine.search;

import dev.parley.engine.listing.RankRange;
import java.util.UUID;

/** A message that a search has passed over, and that a later search must read again. */
sealed interface Skipped {

    /** The ranks in which it is the only message. */
    RankRange ranks();

    /**
     * Its group is locked or paused.
     *
     * @param deep whether many of the group's messages came before it, or the searching transaction has acquired one
     */
    record Busy(RankRange ranks, UUID group, boolean deep) implements Skipped {}

    /** It must be tried alone, so it cannot join the searching transaction. Any other may take it. */
    record Alone(RankRange ranks) implements Skipped {}

    /** The searching transaction holds its group, and has consumed or acquired it. */
    record Consumed(RankRange ranks, UUID group) implements Skipped {}

    /**
     * The filter refuses it for now, or an earlier message of its dialog is in its way.
     *
     * @param retryAt when that changes; 0 if unknown
     */
    record Refused(RankRange ranks, UUID handle, long retryAt) implements Skipped {}
}
