package dev.parley.engine.outbox;

import dev.parley.engine.model.Content;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.RequestSources;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.transaction.Transactions;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The outbox tables that this node drains. Thread-safe. */
public final class Outboxes {

    /** A driver, the row and the commit may hold several copies of a body at once. */
    private static final int PARTS_OF_HEAP = 8;

    private final StoreReads reads;
    private final Catalogs catalogs;
    private final Transactions transactions;
    private final RequestSources sources;
    private final Supplier<UUID> ids;
    private final long largestRow;
    private final Map<UUID, OutboxTable> drained = new ConcurrentHashMap<>();

    /** A table's drain, which shows in the metrics until {@code remove} is run. */
    public record Added(OutboxDrain drain, Runnable remove) {}

    public Outboxes(
            StoreReads reads,
            Catalogs catalogs,
            Transactions transactions,
            RequestSources sources,
            Supplier<UUID> ids,
            int maxBodySize) {
        this.reads = reads;
        this.catalogs = catalogs;
        this.transactions = transactions;
        this.sources = sources;
        this.ids = ids;
        largestRow = Math.min(
                (long) maxBodySize + Content.MAX_ENVELOPE_SIZE,
                Runtime.getRuntime().maxMemory() / PARTS_OF_HEAP);
    }

    /** {@code name} is the table's label in the metrics. */
    public Added add(String name, OutboxTable table) {
        OwnerCheck ownerCheck = new OwnerCheck(table, catalogs, reads.store().brokerId(), ids, drained);
        OutboxDrain drain = new OutboxDrain(table, ownerCheck, new Receipts(reads), transactions, largestRow);
        Runnable hide = sources.add(name, drain::waiting);
        return new Added(drain, () -> {
            hide.run();
            drained.values().remove(table);
        });
    }
}
