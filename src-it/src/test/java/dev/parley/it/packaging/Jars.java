package dev.parley.it.packaging;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads the archives that the build has made. */
final class Jars {
    private Jars() {}

    static List<String> files(Path archive) throws IOException {
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            return zip.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(ZipEntry::getName)
                    .toList();
        }
    }

    static Path extract(Path archive, String entry, Path directory) throws IOException {
        Path file = directory.resolve(Path.of(entry).getFileName());
        try (ZipFile zip = new ZipFile(archive.toFile());
                InputStream content = zip.getInputStream(zip.getEntry(entry))) {
            Files.copy(content, file);
        }
        return file;
    }

    /** Sees these jars and the JDK, and nothing of the tests' class path. */
    static URLClassLoader loader(List<Path> jars) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) {
            urls.add(jar.toUri().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }
}
