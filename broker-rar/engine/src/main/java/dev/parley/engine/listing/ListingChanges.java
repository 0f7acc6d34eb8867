package dev.parley.engine.listing;

import dev.parley.engine.model.Rank;
import java.util.List;

/**
 * Where messages may have appeared among ranks that were listed earlier.
 *
 * @param version what to pass for the changes from now on
 * @param settledArrival every message with an arrival number up to this one has been committed or rolled back
 * @param anywhere whether all ranks must be listed again, as after a group has been unparked
 * @param ranks otherwise, the ranks to list again
 */
public record ListingChanges(long version, long settledArrival, boolean anywhere, List<Rank> ranks) {

    /** The version to pass when nothing has been listed yet. */
    public static final long NO_VERSION = -1;
}
