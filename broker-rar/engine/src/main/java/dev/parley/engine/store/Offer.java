package dev.parley.engine.store;

import dev.parley.engine.model.Rank;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The group and rank of a waiting message, which are all that a search needs to skip it.
 *
 * @param waiting the message; may be null if the search has said that the group is busy
 */
public record Offer(UUID group, Rank rank, StoreViews.@Nullable Placed waiting) {

    public static Offer of(StoreViews.Placed waiting) {
        return new Offer(waiting.dialog().endpoint().group(), waiting.rank(), waiting);
    }
}
