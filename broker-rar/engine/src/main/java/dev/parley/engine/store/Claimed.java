package dev.parley.engine.store;

import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.StoredDialog;
import java.util.List;

/**
 * The result of a claim: the best-ranked dialog of the group that it locked, with that dialog's first messages.
 *
 * @param othersWait false only if no other dialog of the group has messages for the claim
 * @param firstMarked whether the claim has marked the first message as delivered, which the returned message does not
 *     show
 * @param locked false if the claim has {@linkplain Claim#freesRepeats freed the group}. The first message is then only
 *     an {@link Offer}
 *
 */
public record Claimed(
        StoredDialog dialog, List<Message> messages, boolean othersWait, boolean firstMarked, boolean locked) {

    public Claimed(StoredDialog dialog, List<Message> messages, boolean othersWait) {
        this(dialog, messages, othersWait, false, true);
    }

    public static Claimed unlocked(StoredDialog dialog, List<Message> messages) {
        return new Claimed(dialog, messages, true, false, false);
    }

    public Offer asOffer() {
        return Offer.of(new StoreViews.Placed(dialog, MessageBox.QUEUE, messages.get(0), 0));
    }
}
