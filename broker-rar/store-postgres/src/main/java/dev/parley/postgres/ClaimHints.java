package dev.parley.postgres;

import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.mailbox.MailboxIndex;
import dev.parley.engine.mailbox.PacedScan;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Rank;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;

/**
 * For each service, roughly how far its queue has been consumed, so that a claim can start past the dead index entries
 * that vacuum has yet to remove. Thread-safe.
 *
 * <p>A hint is not a watermark: a late commit or a rollback can leave a message below it. So each hint expires
 * regularly, and one claim then starts from the front.
 */
final class ClaimHints {

    private static final long LIFETIME_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long UNUSED_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** How many arrival numbers a hint stays behind, for the transactions that are still open. */
    private static final int SLACK = 256;

    private record Hint(long rank, long since) {}

    private final ConcurrentMap<Integer, Hint> hints = new ConcurrentHashMap<>();

    private final PacedScan scan = new PacedScan();

    long of(int service) {
        Hint hint = hints.get(service);
        if (hint == null) {
            return 0;
        }
        long now = System.nanoTime();
        boolean expired =
                now - hint.since() > LIFETIME_NANOS && hints.replace(service, hint, new Hint(hint.rank(), now));
        return expired ? 0 : hint.rank();
    }

    void claimed(ConversationEndpoint.Terms dialog, Message first) {
        long rank = new Rank(dialog.priority(), Math.max(0, first.arrival() - SLACK)).key();
        hints.compute(
                dialog.service(), (service, old) -> new Hint(rank, old == null ? System.nanoTime() : old.since()));
    }

    /** Forgets the hints that no claim has asked for lately, such as those of dropped services, and those of mailboxes that have gone. */
    void forgetUnused(MailboxIndex mailboxes) {
        long now = System.nanoTime();
        scan.removeIf(
                hints.entrySet(),
                hint -> now - hint.getValue().since() > UNUSED_NANOS
                        || (hint.getKey() >= Mailbox.FIRST_ID && !mailboxes.has(hint.getKey())));
    }
}
