package dev.parley.runtime.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.node.Limits;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.vault.KeyFile;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A broker's settings, checked.
 *
 * @param values for the settings that only a served broker reads and checks, such as those of the HTTP API
 */
public record Settings(StoreLocation location, Limits limits, KeyFile keyFile, SettingValues values) {

    /** The name of every setting. */
    public static final Set<String> NAMES = Set.of(
            "store",
            "datasource",
            "user",
            "password",
            "passwordFile",
            "keyFile",
            "schema",
            "scriptEncoding",
            "maxConnections",
            "lockTimeout",
            "maxBodySize",
            "requireUser",
            "tracing",
            "listenerPort",
            "retryDelay",
            "packetLifetime",
            "leaseTime",
            "outbox",
            "outboxTable",
            "outboxUser",
            "outboxPassword",
            "outboxPasswordFile",
            "amqpPort",
            "amqpAddress",
            "amqpKeyStore",
            "amqpKeyStorePassword",
            "amqpKeyStorePasswordFile",
            "amqpIdleTimeout",
            "amqpMaxConnections",
            "httpPort",
            "httpAddress",
            "httpKeyStore",
            "httpKeyStorePassword",
            "httpKeyStorePasswordFile",
            "httpAdminToken",
            "httpAdminTokenFile",
            "httpReadToken",
            "httpReadTokenFile",
            "traceUrl");

    private static final int LARGEST_BODY = 1 << 30;
    private static final int DEFAULT_CONNECTIONS = 32;

    /** With the key file that the system properties or the environment name, or else the default one. */
    public Settings(StoreLocation location, Limits limits) {
        this(location, limits, keyFile(fromOutside("keyFile")));
    }

    public Settings(StoreLocation location, Limits limits, KeyFile keyFile) {
        this(location, limits, keyFile, values(Map.of()));
    }

    /**
     * Takes each setting from {@code given}, else from the system property {@code parley.maxBodySize}, else from the
     * environment variable {@code PARLEY_MAX_BODY_SIZE}, and so on.
     */
    public static Settings resolve(Map<String, String> given, @Nullable Path defaultStore) {
        SettingValues settings = values(given);
        NamedValues values = settings.all();
        Limits limits = new Limits(
                Duration.ofMillis(values.number(
                        "lockTimeout", (int) Limits.DEFAULT.lockTimeout().toMillis(), 0, Integer.MAX_VALUE)),
                values.number("maxBodySize", Limits.DEFAULT.maxBodySize(), 0, LARGEST_BODY),
                values.flag("requireUser", false),
                transportSettings(values));
        return new Settings(
                location(settings, defaultStore),
                limits,
                keyFile(values.text("keyFile").orElse(null)),
                settings);
    }

    /** The encoding of the scripts of deployments, where they have no byte order mark. */
    public Charset scriptEncoding() {
        return values.all().charset("scriptEncoding", UTF_8);
    }

    private static SettingValues values(Map<String, String> given) {
        NamedValues own = new NamedValues("setting", NAMES, given);
        return new SettingValues(own, own.orElse(Settings::fromOutside));
    }

    private static TransportSettings transportSettings(NamedValues values) {
        TransportSettings defaults = TransportSettings.DEFAULT;
        return new TransportSettings(
                values.number("retryDelay", (int) defaults.retryDelay(), 10, Integer.MAX_VALUE),
                values.number("packetLifetime", (int) defaults.packetLifetime(), 100, Integer.MAX_VALUE),
                values.number("leaseTime", (int) defaults.leaseTime(), 100, Integer.MAX_VALUE),
                values.number("listenerPort", defaults.listenerPort(), 0, 65_535));
    }

    private static StoreLocation location(SettingValues settings, @Nullable Path defaultStore) {
        NamedValues values = settings.all();
        NamedValues chosen = settings.either("store", "datasource");
        String store = chosen.text("store").map(String::strip).orElse(null);
        String datasource = chosen.text("datasource").map(String::strip).orElse(null);
        if (datasource != null) {
            if (store != null) {
                throw values.wrong(
                        "datasource", "is set, and so is 'store'. A broker has one store, so remove one of them");
            }
            return new StoreLocation.Datasource(datasource, schema(values));
        }
        // A value that looks like a URL is taken for one, so that a misspelt URL gives an error and no new directory.
        if (store != null && store.matches("(?is)(jdbc:|[a-z]{2,}://).*")) {
            DatabaseLogin login = new DatabaseLogin(
                    store,
                    values.text("user").orElse(null),
                    settings.secret("password").orElse(null));
            return new StoreLocation.Url(
                    login, schema(values), values.number("maxConnections", DEFAULT_CONNECTIONS, 1, 10_000));
        }
        Path directory = store != null ? Path.of(store) : defaultStore;
        if (directory == null) {
            throw values.wrong("store", "is not set. Give a directory or a jdbc:postgresql URL");
        }
        return new StoreLocation.Directory(directory);
    }

    private static KeyFile keyFile(@Nullable String path) {
        return path == null || path.isBlank() ? KeyFile.inHomeDirectory() : new KeyFile(Path.of(path.strip()));
    }

    private static String schema(NamedValues values) {
        return values.text("schema").map(String::strip).orElse(StoreLocation.DEFAULT_SCHEMA);
    }

    /** A setting as the system properties or the environment give it. */
    public static @Nullable String fromOutside(String name) {
        String variable = "PARLEY_" + name.replaceAll("([A-Z])", "_$1").toUpperCase(Locale.ROOT);
        return System.getProperty("parley." + name, System.getenv(variable));
    }
}
