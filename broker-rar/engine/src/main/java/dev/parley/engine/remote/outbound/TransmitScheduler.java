package dev.parley.engine.remote.outbound;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Visits the remote endpoints that have messages, a page at a time, so that each gets its turn. */
final class TransmitScheduler {
    private static final int PAGE = 256;

    /**
     * With HONOR_BROKER_PRIORITY, one round in this many starts at the first dialog that found no room, so that low
     * priorities do not starve.
     */
    private static final int FAIR_ROUND_INTERVAL = 8;

    private record Place(int priority, UUID after) {
        static final Place TOP = new Place(10, StoreViews.FIRST);
    }

    private @Nullable Place cursor;
    private @Nullable Place passedOver;
    private boolean wanted;
    private boolean wraps;
    private long rounds;
    private long pages;

    void want() {
        wanted = true;
    }

    boolean hasMore() {
        return wanted || cursor != null;
    }

    /** Visits the next page. {@code visit} returns false for a dialog that it had no room for. */
    void turn(StoreTransaction store, boolean honorPriority, Predicate<StoredDialog> visit) {
        if (cursor != null && honorPriority && ++pages % 2 == 0) {
            page(store, Place.TOP, visit);
            return;
        }
        Place from = cursor != null ? cursor : start(honorPriority);
        cursor = page(store, from, visit);
        if (cursor == null && wraps) {
            wraps = false;
            cursor = Place.TOP;
        }
    }

    private Place start(boolean honorPriority) {
        wanted = false;
        Place from = Place.TOP;
        if (passedOver != null && (!honorPriority || ++rounds % FAIR_ROUND_INTERVAL == 0)) {
            from = passedOver;
            passedOver = null;
        }
        wraps = !from.equals(Place.TOP);
        return from;
    }

    private @Nullable Place page(StoreTransaction store, Place from, Predicate<StoredDialog> visit) {
        List<StoredDialog> page = store.waitingAfter(Catalog.REMOTE_SERVICE_ID, from.priority(), from.after(), PAGE);
        Place reached = from;
        for (StoredDialog dialog : page) {
            if (!visit.test(dialog) && passedOver == null) {
                passedOver = reached;
            }
            reached = new Place(
                    dialog.endpoint().terms().priority(), dialog.endpoint().group());
        }
        return page.size() < PAGE ? null : reached;
    }
}
