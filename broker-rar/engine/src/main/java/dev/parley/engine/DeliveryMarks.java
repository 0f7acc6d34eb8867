package dev.parley.engine;

import dev.parley.engine.store.Box;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.Delivered;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Span;
import dev.parley.engine.store.StoreTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Marks what one transaction consumes as delivered, before the application sees it: see {@link DeliveryCounts}.
 *
 * <p>A claim marks its first message in advance, which saves the usual delivery a round trip.
 */
final class DeliveryMarks {

    private final StoreTransaction store;
    private final DeliveryCounts counts;

    /** What claims have marked and has not been consumed, with the counts that it had before. */
    private final List<Delivered> inAdvance = new ArrayList<>();

    DeliveryMarks(StoreTransaction store, DeliveryCounts counts) {
        this.store = store;
        this.counts = counts;
    }

    @Nullable
    Claimed claim(Claim claim) {
        Claimed claimed = store.claimToDeliver(claim);
        if (claimed != null && claimed.firstMarked()) {
            Message first = claimed.messages().get(0);
            inAdvance.add(new Delivered(spanOf(claimed.dialog().endpoint().handle(), first), first.storedDeliveries()));
        }
        return claimed;
    }

    void markDelivered(List<Pick> picks) {
        List<Span> unmarked = new ArrayList<>();
        for (Pick pick : picks) {
            Span span = spanOf(pick.dialog().terms().handle(), pick.message());
            if (inAdvance.removeIf(marked -> marked.messages().equals(span))) {
                continue;
            }
            Span previous = unmarked.isEmpty() ? null : unmarked.get(unmarked.size() - 1);
            if (previous != null && previous.isFollowedBy(span)) {
                unmarked.set(unmarked.size() - 1, previous.through(span));
            } else {
                unmarked.add(span);
            }
        }
        if (!unmarked.isEmpty()) {
            store.markDelivered(unmarked);
        }
    }

    /** Call before the transaction frees its locks. A mark on what it has not consumed must not count as a delivery. */
    void withdrawUnused() {
        counts.putBack(inAdvance);
        inAdvance.clear();
    }

    private static Span spanOf(UUID dialog, Message message) {
        return new Span(Box.QUEUE, dialog, message.sequence(), message.sequence());
    }
}
