package dev.parley.engine.store;

import dev.parley.engine.model.Message;
import dev.parley.engine.model.StoredDialog;
import java.util.List;

/**
 * The result of a claim: the best-ranked dialog of the group that it locked, with that dialog's first messages.
 *
 * @param othersWait false only if no other dialog of the group has messages for the claim
 * @param firstMarked whether the claim has marked the first message as delivered, which the returned message does not
 *     show
 */
public record Claimed(StoredDialog dialog, List<Message> messages, boolean othersWait, boolean firstMarked) {

    public Claimed(StoredDialog dialog, List<Message> messages, boolean othersWait) {
        this(dialog, messages, othersWait, false);
    }
}
