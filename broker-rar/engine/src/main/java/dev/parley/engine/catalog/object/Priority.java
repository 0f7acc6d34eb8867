package dev.parley.engine.catalog.object;

import dev.parley.engine.catalog.name.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A broker priority. A null criterion is ANY. */
public record Priority(int id, Name name, Criteria criteria, int level) implements CatalogObject {

    public static final int DEFAULT_LEVEL = 5;

    /** Which endpoints a priority is for. */
    public record Criteria(
            @Nullable Integer contract,
            @Nullable Integer localService,
            @Nullable String remoteService) {

        /**
         * All criteria that match an endpoint, from the highest rank down. A contract counts more than both services,
         * and the local service more than the remote one.
         */
        public static List<Criteria> matching(int contract, int service, String farService) {
            return List.of(
                    new Criteria(contract, service, farService),
                    new Criteria(contract, service, null),
                    new Criteria(contract, null, farService),
                    new Criteria(contract, null, null),
                    new Criteria(null, service, farService),
                    new Criteria(null, service, null),
                    new Criteria(null, null, farService),
                    new Criteria(null, null, null));
        }
    }
}
