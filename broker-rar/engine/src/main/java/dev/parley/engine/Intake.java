package dev.parley.engine;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Contract;
import dev.parley.engine.catalog.QualifiedName;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.store.Claim;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a listener takes.
 *
 * @param queue the queue's id
 * @param contracts the names of the contracts that it serves; all if empty
 */
public record Intake(int queue, Set<String> contracts, int maxMessages) {

    /** Finds the queue and the contracts, or says which does not exist. */
    public static Intake of(Catalogs catalogs, QualifiedName queue, Set<String> contracts, int maxMessages) {
        Catalog known = catalogs.current();
        // Another node may have defined them just now.
        boolean complete = known.queues().find(queue).isPresent()
                && contracts.stream()
                        .allMatch(name -> known.contracts().find(name).isPresent());
        Catalog catalog = complete ? known : catalogs.latest();
        for (String name : contracts) {
            if (catalog.contracts().find(name).isEmpty()) {
                throw Refusals.noSuchObject(8425, "contract", name, catalog.contracts());
            }
        }
        return new Intake(Catalogs.queue(catalog, queue).id(), contracts, maxMessages);
    }

    /** Whether the catalog lets the listener have messages. */
    public boolean isOpen(Catalog catalog) {
        if (!catalog.queues().has(queue)) {
            return false;
        }
        Queue current = catalog.queues().get(queue);
        return catalog.switches().enabled()
                && current.enabled()
                && current.activation().enabled()
                && (contracts.isEmpty() || !contractsIn(catalog).isEmpty());
    }

    Set<Integer> contractsIn(Catalog catalog) {
        return contracts.stream()
                .flatMap(name -> catalog.contracts().find(name).stream())
                .map(Contract::id)
                .collect(Collectors.toSet());
    }

    Claim.@Nullable ReaderLimit readerLimit(Catalog catalog) {
        Integer readers = catalog.queues().get(queue).activation().maxReaders();
        return readers == null ? null : new Claim.ReaderLimit(queue, readers);
    }
}
