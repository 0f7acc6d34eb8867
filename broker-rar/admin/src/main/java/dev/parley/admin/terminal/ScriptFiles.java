package dev.parley.admin.terminal;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.ScriptText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scripts that a command's arguments name. */
public final class ScriptFiles {

    public static final String STANDARD_INPUT = "-";
    public static final String STANDARD_INPUT_NAME = "stdin";

    /** The folders into which a database project builds. They are skipped, since they repeat its sources. */
    private static final Set<String> BUILD_OUTPUT = Set.of("bin", "obj");

    private ScriptFiles() {}

    static String text(String file, Charset unmarked) {
        try {
            if (Files.isDirectory(Path.of(file))) {
                throw new BrokerException(
                        BrokerException.CONFIGURATION,
                        file + " is a folder, whose files have no order to run in. Name them, or use apply.");
            }
            try (InputStream content = Files.newInputStream(Path.of(file))) {
                return ScriptText.read(file, content, unmarked);
            }
        } catch (IOException | InvalidPathException e) {
            throw unreadable(file, e);
        }
    }

    /** A file itself, or the .sql files in a folder and below, by their absolute paths. */
    static List<String> under(String argument) {
        try {
            Path root = Path.of(argument).toRealPath();
            if (!Files.isDirectory(root)) {
                return List.of(Path.of(argument).toAbsolutePath().normalize().toString());
            }
            try (Stream<Path> all = Files.walk(root)) {
                List<String> found = all.filter(path -> isSource(root.relativize(path)) && Files.isRegularFile(path))
                        .map(Path::toString)
                        .sorted()
                        .toList();
                if (found.isEmpty()) {
                    throw new BrokerException(
                            BrokerException.CONFIGURATION,
                            "There is no .sql file in " + argument + ". Check the folder's name.");
                }
                return found;
            }
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            throw unreadable(argument, e);
        }
    }

    public static BrokerException unreadable(String script, Exception cause) {
        String reason = cause instanceof NoSuchFileException ? "there is no such file" : cause.toString();
        return new BrokerException(
                BrokerException.CONFIGURATION,
                "The script " + script + " cannot be read: " + reason + ". Check its path and permissions.",
                cause);
    }

    private static boolean isSource(Path relative) {
        String path = relative.toString().toLowerCase(Locale.ROOT);
        return path.endsWith(".sql")
                && !BUILD_OUTPUT.contains(relative.getName(0).toString().toLowerCase(Locale.ROOT))
                && IntStream.range(0, relative.getNameCount())
                        .noneMatch(part -> relative.getName(part).toString().startsWith("."));
    }
}
