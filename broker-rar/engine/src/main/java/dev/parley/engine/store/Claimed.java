package dev.parley.engine.store;

import dev.parley.engine.model.Message;
import dev.parley.engine.model.StoredDialog;
import java.util.List;

/**
 * The best dialog of a group that has just been locked, with the first messages of its queue.
 *
 * @param othersWait false only if no other dialog of the group has messages for the claim
 * @param firstMarked whether the claim has marked the first message as delivered, which that message does not show
 */
public record Claimed(StoredDialog dialog, List<Message> messages, boolean othersWait, boolean firstMarked) {

    public Claimed(StoredDialog dialog, List<Message> messages, boolean othersWait) {
        this(dialog, messages, othersWait, false);
    }
}
