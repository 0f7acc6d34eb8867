package dev.parley.runtime.broker;

import java.util.HashMap;
import java.util.Map;

/** How many JMS consumers and connections use each mailbox on this node. Hold its monitor to check and then change. */
public final class MailboxUsers {

    private final Map<String, Integer> counts = new HashMap<>();

    public synchronized boolean isInUse(String mailbox) {
        return counts.containsKey(mailbox);
    }

    public synchronized void add(String mailbox) {
        counts.merge(mailbox, 1, Integer::sum);
    }

    /** Returns whether that was the mailbox's last user. */
    public synchronized boolean remove(String mailbox) {
        return counts.computeIfPresent(mailbox, (name, count) -> count > 1 ? count - 1 : null) == null;
    }
}
