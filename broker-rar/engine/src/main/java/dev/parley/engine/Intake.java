package dev.parley.engine;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Contract;
import dev.parley.engine.catalog.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a listener takes.
 *
 * @param queue the queue's id
 * @param contracts the names of the contracts that it serves; all if empty
 */
public record Intake(int queue, Set<String> contracts, int maxMessages) {

    /** Whether the catalog lets the listener have messages. */
    public boolean isOpen(Catalog catalog) {
        if (!catalog.queues().has(queue)) {
            return false;
        }
        Queue current = catalog.queues().get(queue);
        return current.enabled()
                && current.activation().enabled()
                && (contracts.isEmpty() || !contractsIn(catalog).isEmpty());
    }

    Set<Integer> contractsIn(Catalog catalog) {
        return contracts.stream()
                .flatMap(name -> catalog.contracts().find(name).stream())
                .map(Contract::id)
                .collect(Collectors.toSet());
    }
}
