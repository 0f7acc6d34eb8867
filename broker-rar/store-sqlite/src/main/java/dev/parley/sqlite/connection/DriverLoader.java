package dev.parley.sqlite.connection;

import dev.parley.BrokerException;
import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the SQLite driver. In plain Java it is on the class path. The resource adapter carries it as a resource instead,
 * where it cannot shadow an application's own copy, and this loads it from there.
 */
final class DriverLoader extends ClassLoader {

    private static final Logger LOG = LoggerFactory.getLogger(DriverLoader.class);
    private static final String HIDDEN = "META-INF/parley/sqlite-jdbc.zip";
    private static final String NATIVES = "org.sqlite.SQLiteJDBCLoader";
    private static final String NAMES = "org.sqlite.util.LibraryLoaderUtil";

    private static @Nullable ClassLoader loader;

    private final URL archive;
    private final Map<String, byte[]> classes;

    private DriverLoader(URL archive) throws IOException {
        super("parley-sqlite", getPlatformClassLoader());
        this.archive = archive;
        classes = read(name -> name.endsWith(".class"));
    }

    static synchronized ClassLoader get() throws ReflectiveOperationException {
        if (loader == null) {
            ClassLoader own = DriverLoader.class.getClassLoader();
            URL archive = own.getResource(HIDDEN);
            ClassLoader found = archive == null ? own : openHidden(archive);
            requireNativeLibrary(found);
            loader = found;
        }
        return loader;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] code = classes.get(name.replace('.', '/') + ".class");
        if (code == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, code, 0, code.length, DriverLoader.class.getProtectionDomain());
    }

    /** Loads the native library now, as the driver would fail only when it connects, and would not say why. */
    private static void requireNativeLibrary(ClassLoader driver) throws ReflectiveOperationException {
        try {
            driver.loadClass(NATIVES).getMethod("initialize").invoke(null);
        } catch (InvocationTargetException e) {
            Class<?> names = driver.loadClass(NAMES);
            Object folder = names.getMethod("getNativeLibResourcePath").invoke(null);
            Object name = names.getMethod("getNativeLibName").invoke(null);
            if (names.getResource(folder + "/" + name) != null) {
                throw unusableDirectory(e);
            }
            Object platform = driver.loadClass("org.sqlite.util.OSInfo")
                    .getMethod("getNativeLibFolderPathForCurrentOS")
                    .invoke(null);
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The embedded store cannot run, as Parley has no native library of SQLite for " + platform
                            + ". Use PostgreSQL, or set the system property org.sqlite.lib.path to a"
                            + " directory with the library of org.xerial:sqlite-jdbc.",
                    e);
        }
    }

    private static ClassLoader openHidden(URL archive) throws ReflectiveOperationException {
        try {
            DriverLoader hidden = new DriverLoader(archive);
            hidden.loadNativeLibrary(temporaryDirectory());
            return hidden;
        } catch (IOException e) {
            throw unusableDirectory(e);
        }
    }

    private static Path temporaryDirectory() {
        return Path.of(System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir")));
    }

    private static BrokerException unusableDirectory(Exception cause) {
        return new BrokerException(
                BrokerException.CONFIGURATION,
                "SQLite's native library cannot be loaded from the temporary directory " + temporaryDirectory()
                        + ", which may be mounted noexec, read-only, full or missing. The store is not at fault. Set"
                        + " the system property org.sqlite.tmpdir to a directory whose files may be written and"
                        + " executed.",
                cause);
    }

    /**
     * Loads the library from a file that is deleted at once. The driver would keep its copy until a clean exit, so each
     * redeployment and crash would leave one.
     */
    private void loadNativeLibrary(Path temporary) throws ReflectiveOperationException, IOException {
        Class<?> names = loadClass(NAMES);
        String folder = (String) names.getMethod("getNativeLibResourcePath").invoke(null);
        String name = (String) names.getMethod("getNativeLibName").invoke(null);
        String entry = folder.substring(1) + "/" + name;
        byte[] library = read(entry::equals).get(entry);
        if (library == null) {
            return; // None is bundled for this platform, so the driver looks for one that is installed.
        }
        Class<?> natives = loadClass(NATIVES);
        Path file = Files.createTempFile(temporary, "parley-", "-" + name);
        try {
            Files.write(file, library);
            Object loaded = open(natives.getDeclaredMethod("loadNativeLibrary", String.class, String.class))
                    .invoke(null, temporary.toString(), file.getFileName().toString());
            if (!Boolean.TRUE.equals(loaded)) {
                throw new IOException("the system refused " + name);
            }
            open(natives.getDeclaredField("extracted")).setBoolean(null, true);
        } finally {
            if (!file.toFile().delete()) {
                LOG.debug("{} stays, as this system cannot delete a library that is in use.", file);
            }
        }
    }

    private Map<String, byte[]> read(Predicate<String> wanted) throws IOException {
        Map<String, byte[]> entries = new HashMap<>();
        try (ZipInputStream zip = new ZipInputStream(archive.openStream())) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (wanted.test(entry.getName())) {
                    entries.put(entry.getName(), zip.readAllBytes());
                }
            }
        }
        return entries;
    }

    private static <T extends AccessibleObject> T open(T member) {
        member.setAccessible(true);
        return member;
    }
}
