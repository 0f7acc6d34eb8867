package dev.parley.it.benchmark.app;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** The names that differ from one contender's archive to the next. */
public final class Settings {
    public static final String FILE = "benchmark.properties";

    private Settings() {}

    static String get(String name) {
        return requireNonNull(all().getProperty(name), name);
    }

    static boolean has(String name) {
        return all().containsKey(name);
    }

    private static Properties all() {
        try (InputStream file = Settings.class.getResourceAsStream("/" + FILE)) {
            Properties settings = new Properties();
            settings.load(file);
            return settings;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Looks up the JNDI name that a setting holds. */
    @SuppressWarnings("BanJNDI") // The names are the benchmark's own.
    static <T> T lookUp(String name, Class<T> type) {
        try {
            return type.cast(InitialContext.doLookup(get(name)));
        } catch (NamingException e) {
            throw new IllegalStateException(e);
        }
    }
}
