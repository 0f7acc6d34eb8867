package dev.parley.galleon;

import dev.parley.wildfly.extension.model.Subsystem;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** Lays out the pack's package and features in a directory. */
public final class PackWriter {
    private PackWriter() {}

    /** The arguments are {@code parley-wildfly.zip} and the directory, which is emptied first. */
    public static void main(String[] arguments) throws IOException {
        Path pack = Path.of(arguments[1]);
        Directories.empty(pack);
        try (FileSystem zip = FileSystems.newFileSystem(Path.of(arguments[0]))) {
            writePackage(zip.getPath("modules"), pack.resolve("packages").resolve(Subsystem.MODULE));
        }
        for (FeatureSpec feature : FeatureSpec.all()) {
            Files.writeString(
                    Directories.withParents(
                            pack.resolve("features").resolve(feature.name()).resolve("spec.xml")),
                    feature.xml());
        }
    }

    /** Galleon copies a package's content as it is, so parley.rar is a file in a thin server too. */
    private static void writePackage(Path modules, Path directory) throws IOException {
        for (Path file : Directories.files(modules)) {
            Files.copy(
                    file, Directories.withParents(directory.resolve("content").resolve(file.toString())));
            if (file.endsWith("module.xml")) {
                Files.writeString(directory.resolve("package.xml"), PackageSpec.xml(file));
            }
        }
    }
}
