package dev.parley.engine.node;

import dev.parley.engine.store.Budget;
import dev.parley.engine.store.OpenWork;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.Table;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads what is committed, with no lock, while the broker is open. Thread-safe. */
public record StoreReads(Store store, Lifecycle lifecycle) {

    public StoreViews views() {
        lifecycle.requireOpen();
        return store.views();
    }

    public OpenWork openWork() {
        lifecycle.requireOpen();
        return store.openWork();
    }

    /** Runs reads that need a transaction, which is then rolled back. */
    public <T> T read(Function<StoreTransaction, T> reads) {
        lifecycle.requireOpen();
        StoreTransaction transaction = store.begin();
        try {
            return reads.apply(transaction);
        } finally {
            transaction.rollback();
        }
    }

    /** A whole table, read a page at a time. */
    public <T extends Row> Stream<T> rows(Table<T> table) {
        Budget page = Budget.of(1_000);
        return Stream.iterate(
                        views().rows(table, null, page),
                        rows -> !rows.isEmpty(),
                        rows -> views().rows(table, rows.get(rows.size() - 1).id(), page))
                .flatMap(List::stream);
    }
}
