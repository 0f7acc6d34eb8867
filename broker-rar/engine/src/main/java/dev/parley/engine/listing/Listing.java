package dev.parley.engine.listing;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which waiting messages a store is to list.
 *
 * @param contracts whose messages count; all if empty
 * @param dialogsOnly whether plain messages are left out
 * @param lookup if given, it alone chooses among the services' messages
 */
public record Listing(
        Set<Integer> services,
        Set<Integer> contracts,
        boolean dialogsOnly,
        @Nullable Lookup lookup) {

    public static Listing of(Set<Integer> services) {
        return new Listing(services, Set.of(), false, null);
    }
}
