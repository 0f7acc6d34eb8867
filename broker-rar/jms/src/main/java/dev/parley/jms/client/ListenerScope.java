package dev.parley.jms.client;

import dev.parley.engine.transaction.Transaction;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

/**
 * Holds the transaction in which this thread's listener received its message. A reply on that message's dialog joins
 * this transaction, whichever session sends it. Otherwise the reply would wait for the lock that the receive holds.
 */
public final class ListenerScope {
    private static final ThreadLocal<@Nullable Transaction> CURRENT = new ThreadLocal<>();

    private ListenerScope() {}

    public static void call(MessageListener listener, Message message, @Nullable Transaction transaction) {
        CURRENT.set(transaction);
        try {
            listener.onMessage(message);
        } finally {
            CURRENT.remove();
        }
    }

    static @Nullable Transaction current() {
        return CURRENT.get();
    }
}
