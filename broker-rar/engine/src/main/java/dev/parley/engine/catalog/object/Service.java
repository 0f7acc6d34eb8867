package dev.parley.engine.catalog.object;

import java.util.Set;

/** A service: its queue and the contracts on which it accepts dialogs, by their ids. */
public record Service(int id, String name, int queue, Set<Integer> contracts) implements CatalogObject {

    public Service {
        contracts = Set.copyOf(contracts);
    }
}
