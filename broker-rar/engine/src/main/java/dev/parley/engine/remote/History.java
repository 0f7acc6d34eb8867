package dev.parley.engine.remote;

import dev.parley.MessageKind;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Message;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What this store has sent on a dialog up to some message, for checking a receipt against.
 *
 * @param endsDialog whether the last of those messages is an EndDialog that was unacknowledged
 */
record History(Digest digest, boolean endsDialog) {

    /** Of the first {@code count} messages, which include all acknowledged ones. Empty if fewer have been sent. */
    static Optional<History> upTo(long count, StandIn standIn, @Nullable Seal seal) {
        History history = new History(standIn.state().acknowledgedDigest, false);
        long next = standIn.acknowledged().sequence();
        while (next < count) {
            List<Message> page = standIn.unsent(next, Budget.of((int) Math.min(count - next, Integer.MAX_VALUE)));
            if (page.isEmpty() || page.get(0).sequence() != next) {
                return Optional.empty();
            }
            for (Message message : page) {
                history = new History(history.digest.after(message, seal), message.kind() == MessageKind.END_DIALOG);
            }
            next += page.size();
        }
        return Optional.of(history);
    }
}
