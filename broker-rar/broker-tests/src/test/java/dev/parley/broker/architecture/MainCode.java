package dev.parley.broker.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The sources and classes of every module that is shipped, read from the modules' folders. */
final class MainCode {

    private static final List<Path> MODULES = Stream.of(
                    "../broker-api",
                    "engine",
                    "store-sqlite",
                    "store-postgres",
                    "tsql",
                    "transport",
                    "runtime",
                    "jms",
                    "amqp",
                    "admin",
                    "cli",
                    "testkit",
                    "wildfly-spi",
                    "wildfly",
                    "adapter")
            .map(Path.of("..")::resolve)
            .toList();

    /** One source file. Its name has no {@code .java}. */
    record Source(String packageName, String name, String text) {

        boolean isPackageInfo() {
            return name.equals("package-info");
        }

        @Override
        public String toString() {
            return packageName + "." + name;
        }
    }

    private MainCode() {}

    static JavaClasses classes() {
        List<Path> folders =
                MODULES.stream().map(module -> module.resolve("target/classes")).toList();
        assertThat(folders).allSatisfy(folder -> assertThat(folder).isDirectoryRecursivelyContaining("glob:**.class"));
        return new ClassFileImporter().importPaths(folders);
    }

    static List<Source> sources() {
        return MODULES.stream()
                .flatMap(module -> sourcesUnder(module.resolve("src/main/java")).stream())
                .toList();
    }

    private static List<Source> sourcesUnder(Path root) {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(file -> file.toString().endsWith(".java") && !file.endsWith("module-info.java"))
                    .map(file -> read(root, file))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Source read(Path root, Path file) {
        try {
            return new Source(
                    root.relativize(file.getParent()).toString().replaceAll("[/\\\\]", "."),
                    file.getFileName().toString().replace(".java", ""),
                    Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
