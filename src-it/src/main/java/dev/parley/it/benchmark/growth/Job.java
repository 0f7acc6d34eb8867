package dev.parley.it.benchmark.growth;

import java.util.Set;

/**
 * Fills a new store, and measures one or more rows on it. It fails unless the measured work has had its effect.
 *
 * @param size the usual size
 */
public record Job(String name, int size, Set<StoreKind> stores, Body body) {
    /** Takes the size from {@link Trial#size()}. */
    public interface Body {
        void run(Trial trial) throws Exception;
    }

    public Job(String name, int size, Body body) {
        this(name, size, Set.of(StoreKind.values()), body);
    }

    public Job onlyOn(StoreKind store) {
        return new Job(name, size, Set.of(store), body);
    }
}
