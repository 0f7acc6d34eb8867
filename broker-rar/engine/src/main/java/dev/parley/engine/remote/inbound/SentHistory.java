package dev.parley.engine.remote.inbound;

import dev.parley.MessageKind;
import dev.parley.engine.model.Message;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.wire.DialogCipher;
import dev.parley.engine.remote.wire.Digest;
import dev.parley.engine.store.Budget;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A summary of the first messages that this store has sent on a dialog, against which a receipt is checked.
 *
 * @param endsDialog whether the last of those messages is an EndDialog that was unacknowledged
 */
record SentHistory(Digest digest, boolean endsDialog) {

    /**
     * Summarises the first {@code count} messages, which include all acknowledged ones. Empty if fewer have been sent.
     */
    static Optional<SentHistory> upTo(long count, RemoteEndpoint remote, @Nullable DialogCipher cipher) {
        SentHistory history = new SentHistory(remote.state().acknowledgedDigest, false);
        long next = remote.acknowledged().sequence();
        while (next < count) {
            List<Message> page = remote.unsent(next, Budget.of((int) Math.min(count - next, Integer.MAX_VALUE)));
            if (page.isEmpty() || page.get(0).sequence() != next) {
                return Optional.empty();
            }
            for (Message message : page) {
                history = new SentHistory(
                        history.digest.after(message, cipher), message.kind() == MessageKind.END_DIALOG);
            }
            next += page.size();
        }
        return Optional.of(history);
    }
}
