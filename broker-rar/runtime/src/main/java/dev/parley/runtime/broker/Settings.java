package dev.parley.runtime.broker;

import dev.parley.engine.Limits;
import dev.parley.engine.remote.Pace;
import dev.parley.engine.vault.KeyFile;
import dev.parley.engine.xml.TextEncoding;
import dev.parley.postgres.Login;
import dev.parley.postgres.Schema;
import dev.parley.runtime.config.NamedValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A broker's settings, checked. */
public record Settings(Location location, Limits limits, KeyFile keyFile) {

    private static final Set<String> NAMES = Set.of(
            "store",
            "datasource",
            "user",
            "password",
            "passwordFile",
            "keyFile",
            "schema",
            "maxConnections",
            "lockTimeout",
            "maxBodySize",
            "requireUser",
            "listenerPort",
            "retryDelay",
            "packetLifetime",
            "leaseTime");
    private static final int LARGEST_BODY = 1 << 30;
    private static final int DEFAULT_CONNECTIONS = 32;

    /** With the key file that the system properties or the environment name, or else the default one. */
    public Settings(Location location, Limits limits) {
        this(location, limits, keyFile(fromOutside("keyFile")));
    }

    /**
     * Takes each setting from {@code given}, else from the system property {@code parley.maxBodySize}, else from the
     * environment variable {@code PARLEY_MAX_BODY_SIZE}, and so on.
     */
    public static Settings resolve(Map<String, String> given, @Nullable Path defaultStore) {
        NamedValues own = new NamedValues("setting", NAMES, given);
        NamedValues values = own.orElse(Settings::fromOutside);
        Limits limits = new Limits(
                Duration.ofMillis(values.number(
                        "lockTimeout", (int) Limits.DEFAULT.lockTimeout().toMillis(), 0, Integer.MAX_VALUE)),
                values.number("maxBodySize", Limits.DEFAULT.maxBodySize(), 0, LARGEST_BODY),
                values.flag("requireUser", false),
                pace(values));
        return new Settings(
                location(own, values, defaultStore),
                limits,
                keyFile(values.text("keyFile").orElse(null)));
    }

    private static Pace pace(NamedValues values) {
        Pace usual = Pace.DEFAULT;
        return new Pace(
                values.number("retryDelay", (int) usual.retryDelay(), 10, Integer.MAX_VALUE),
                values.number("packetLifetime", (int) usual.packetLifetime(), 100, Integer.MAX_VALUE),
                values.number("leaseTime", (int) usual.leaseTime(), 100, Integer.MAX_VALUE),
                values.number("listenerPort", usual.listenerPort(), 0, 65_535));
    }

    /** Of two settings that exclude each other, one that is given outranks the other from outside. */
    private static NamedValues either(String one, String other, NamedValues own, NamedValues values) {
        return own.text(one).isPresent() || own.text(other).isPresent() ? own : values;
    }

    private static Location location(NamedValues own, NamedValues values, @Nullable Path defaultStore) {
        NamedValues place = either("store", "datasource", own, values);
        String store = place.text("store").map(String::strip).orElse(null);
        String datasource = place.text("datasource").map(String::strip).orElse(null);
        if (datasource != null) {
            if (store != null) {
                throw values.wrong(
                        "datasource", "is set, and so is 'store'. A broker has one store, so remove one of them");
            }
            return new Location.Datasource(datasource, schema(values));
        }
        // Whatever looks like a URL is not a directory, however it is misspelt.
        if (store != null && store.matches("(?is)(jdbc:|[a-z]{2,}://).*")) {
            Login login = new Login(
                    store, values.text("user").orElse(null), password(either("password", "passwordFile", own, values)));
            return new Location.Url(
                    login, schema(values), values.number("maxConnections", DEFAULT_CONNECTIONS, 1, 10_000));
        }
        Path directory = store != null ? Path.of(store) : defaultStore;
        if (directory == null) {
            throw values.wrong("store", "is not set. Give a directory or a jdbc:postgresql URL");
        }
        return new Location.Directory(directory);
    }

    private static KeyFile keyFile(@Nullable String path) {
        return path == null || path.isBlank() ? KeyFile.inHomeDirectory() : new KeyFile(Path.of(path.strip()));
    }

    private static Schema schema(NamedValues values) {
        return values.text("schema").map(String::strip).map(Schema::new).orElse(Schema.DEFAULT);
    }

    private static @Nullable String password(NamedValues values) {
        String file = values.text("passwordFile").orElse(null);
        if (file == null) {
            return values.text("password").orElse(null);
        }
        if (values.text("password").isPresent()) {
            throw values.wrong("passwordFile", "is set, and so is 'password'. Remove one of them");
        }
        try {
            byte[] content = Files.readAllBytes(Path.of(file));
            return TextEncoding.detect(content)
                    .decodeFile(content)
                    .flatMap(text -> text.lines().findFirst())
                    .orElseThrow(() -> values.wrong(
                            "passwordFile",
                            "is " + file + ", which holds no text. Put the password on its first line"));
        } catch (IOException e) {
            throw values.wrong(
                    "passwordFile", "is " + file + ", which cannot be read: " + e + ". Check its path and permissions");
        }
    }

    /** A setting as the system properties or the environment give it. */
    public static @Nullable String fromOutside(String name) {
        String variable = "PARLEY_" + name.replaceAll("([A-Z])", "_$1").toUpperCase(Locale.ROOT);
        return System.getProperty("parley." + name, System.getenv(variable));
    }
}
