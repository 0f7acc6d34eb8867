package dev.parley.engine.provider;

import dev.parley.BrokerException;
import java.util.ServiceLoader;

/** Finds the providers of the stores, with {@link ServiceLoader}. */
public final class StoreProviders {

    private StoreProviders() {}

    public static EmbeddedStoreProvider embedded() {
        return load(EmbeddedStoreProvider.class, "parley-store-sqlite");
    }

    public static DatabaseStoreProvider database() {
        return load(DatabaseStoreProvider.class, "parley-store-postgres");
    }

    private static <T> T load(Class<T> type, String artifact) {
        // In a server the thread's class loader is an application's, which may bring a Parley of its own, or none.
        return ServiceLoader.load(type, type.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new BrokerException(
                        BrokerException.CONFIGURATION,
                        "The store cannot be used, as the class path has no META-INF/services/%s. Add dev.parley:%s to it, and keep such files when you merge jars."
                                .formatted(type.getName(), artifact)));
    }
}
