package dev.parley.runtime.broker;

import dev.parley.engine.Limits;
import dev.parley.runtime.config.NamedValues;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A broker's settings, checked.
 *
 * @param store a directory
 */
public record Settings(String store, Limits limits) {

    private static final Set<String> NAMES = Set.of("store", "lockTimeout", "maxBodySize");
    private static final int LARGEST_BODY = 1 << 30;

    /**
     * Takes each setting from {@code given}, else from the system property {@code parley.maxBodySize}, else from the
     * environment variable {@code PARLEY_MAX_BODY_SIZE}, and so on.
     */
    public static Settings resolve(Map<String, String> given, @Nullable Path defaultStore) {
        NamedValues values = new NamedValues("setting", NAMES, given).orElse(Settings::fromOutside);
        String store = values.text("store")
                .or(() -> Optional.ofNullable(defaultStore).map(Path::toString))
                .orElseThrow(() -> values.wrong("store", "is not set. Give a directory"));
        Limits limits = new Limits(
                Duration.ofMillis(values.number(
                        "lockTimeout", (int) Limits.DEFAULT.lockTimeout().toMillis(), 0, Integer.MAX_VALUE)),
                values.number("maxBodySize", Limits.DEFAULT.maxBodySize(), 0, LARGEST_BODY));
        return new Settings(store, limits);
    }

    private static @Nullable String fromOutside(String name) {
        String variable = "PARLEY_" + name.replaceAll("([A-Z])", "_$1").toUpperCase(Locale.ROOT);
        return System.getProperty("parley." + name, System.getenv(variable));
    }
}
