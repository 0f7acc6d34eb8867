package dev.parley.engine.admission;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.undo.UndoLog;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * The room that one transaction has in queues with MAX_MESSAGES: the quota, less what is committed and what it has added
 * itself. It locks and writes nothing, so transactions that are open together do not see each other's messages.
 */
public final class Quotas {

    private final StoreTransaction store;
    private final UndoLog undo;

    /** The keys of this map and the next are queue ids. */
    private final Map<Integer, Long> committed = new HashMap<>();

    private final Map<Integer, Long> added = new HashMap<>();

    /** For work that has no savepoints. */
    public Quotas(StoreTransaction store) {
        this(store, new UndoLog());
    }

    public Quotas(StoreTransaction store, UndoLog undo) {
        this.store = store;
        this.undo = undo;
    }

    /**
     * The error text for a full queue. It contains no current count, so that the log can recognise a repeated warning.
     */
    public static String whyFull(Queue queue) {
        return "Queue %s is full: it has MAX_MESSAGES = %d. There is room again once messages are received from it, or after %s."
                .formatted(queue.name(), queue.maxMessages(), lifting(queue));
    }

    /** The statement that removes a queue's quota. */
    public static String lifting(Queue queue) {
        return "ALTER QUEUE " + queue.name() + " WITH MAX_MESSAGES = UNLIMITED";
    }

    /**
     * Whether this many more messages fit. The backlog is read from the store on the first call, and before each
     * refusal.
     *
     * @param received how many of the queue's messages this transaction removes
     */
    public boolean hasRoom(Catalog catalog, Queue queue, long more, LongSupplier received) {
        Integer quota = queue.maxMessages();
        if (quota == null) {
            return true;
        }
        long left = quota - added.getOrDefault(queue.id(), 0L) - more;
        if (committed.getOrDefault(queue.id(), Long.MAX_VALUE) <= left) {
            return true;
        }
        long backlog = store.backlog(catalog.servicesOn(queue.id())).messages();
        committed.put(queue.id(), backlog);
        if (backlog <= left) {
            return true;
        }
        // A transaction that adds no more than it receives is allowed, or a full queue that feeds itself would never
        // drain.
        long removed = received.getAsLong();
        return backlog - removed <= left || quota - left <= removed;
    }

    public void add(Queue queue, long messages) {
        if (queue.maxMessages() != null) {
            undo.put(added, queue.id(), added.getOrDefault(queue.id(), 0L) + messages);
        }
    }
}
