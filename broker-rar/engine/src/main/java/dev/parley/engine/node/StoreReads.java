package dev.parley.engine.node;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.model.Content;
import dev.parley.engine.model.Note;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.OpenWork;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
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

    /** All the notes of a kind, read a page at a time. */
    public <T> Stream<T> notes(Note.Kind kind, BiFunction<UUID, Content, T> decode) {
        Budget page = Budget.of(1_000);
        return Stream.iterate(
                        views().notes(kind, null, page),
                        notes -> !notes.isEmpty(),
                        notes -> views().notes(kind, notes.get(notes.size() - 1).id(), page))
                .flatMap(List::stream)
                .map(note -> decode.apply(note.id(), requireNonNull(note.value())));
    }
}
