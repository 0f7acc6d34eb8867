package dev.parley.engine.catalog.object;

import dev.parley.engine.catalog.name.Name;
import org.jspecify.annotations.Nullable;

/** A broker priority. A null criterion is ANY. */
public record Priority(int id, Name name, Criteria criteria, int level) implements CatalogObject {

    public static final int DEFAULT_LEVEL = 5;

    /** Which endpoints a priority is for. */
    public record Criteria(
            @Nullable Integer contract,
            @Nullable Integer localService,
            @Nullable String remoteService) {

        public boolean match(int ofContract, int ofService, String farService) {
            return (contract == null || contract == ofContract)
                    && (localService == null || localService == ofService)
                    && (remoteService == null || remoteService.equals(farService));
        }

        /**
         * The rank among matching priorities. A contract counts more than both services, and the local service more
         * than the remote one.
         */
        public int weight() {
            return (contract == null ? 0 : 4) + (localService == null ? 0 : 2) + (remoteService == null ? 0 : 1);
        }
    }
}
