package dev.parley.engine.work;

import java.util.function.Consumer;
import java.util.function.Function;

/** Runs the broker's own work, each call in a new transaction that commits when the work returns. Thread-safe. */
public interface OwnTransactions {

    <T> T call(Function<UnitOfWork, T> work);

    default void run(Consumer<UnitOfWork> work) {
        call(unit -> {
            work.accept(unit);
            return unit;
        });
    }
}
