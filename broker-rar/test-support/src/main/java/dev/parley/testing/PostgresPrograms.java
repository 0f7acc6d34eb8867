package dev.parley.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs PostgreSQL's programs in a temporary directory: the machine's own if it has them, else bundled ones. */
final class PostgresPrograms implements AutoCloseable {

    /** PostgreSQL refuses to run as root, so root runs it as nobody. */
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static final int NOBODY = 65534;

    private final Path directory;
    private final Path bin;

    PostgresPrograms() {
        try {
            directory = Files.createTempDirectory("parley-postgres");
            handOver(directory);
            Optional<Path> own = Boolean.getBoolean("postgres.bundled") ? Optional.empty() : installed();
            bin = own.isPresent() ? own.get() : BundledPostgres.unpack(directory.resolve("programs"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The words to put before a command so that it does not run as root. */
    static List<String> unprivileged() {
        return ROOT ? List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups") : List.of();
    }

    Path directory() {
        return directory;
    }

    void run(String program, String... arguments) {
        run(List.of(), program, arguments);
    }

    void run(List<String> wrapper, String program, String... arguments) {
        List<String> command = new ArrayList<>(unprivileged());
        command.addAll(wrapper);
        command.add(bin.resolve(program).toString());
        command.addAll(List.of(arguments));
        Path output = directory.resolve(program + ".out");
        try {
            Process process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            if (!process.waitFor(3, TimeUnit.MINUTES) || process.exitValue() != 0) {
                process.destroy();
                throw new IllegalStateException(command + " failed:\n" + new String(Files.readAllBytes(output), UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted during " + command, e);
        }
    }

    /** Puts a copy of another directory in this one's place. */
    void replace(Path target, Path source) {
        delete(target);
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.toList()) {
                handOver(Files.copy(file, target.resolve(source.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void touch(Path file) {
        try {
            handOver(Files.createFile(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        delete(directory);
    }

    static void handOver(Path file) throws IOException {
        if (ROOT) {
            Files.setAttribute(file, "unix:uid", NOBODY);
        }
    }

    static void delete(Path tree) {
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Path> installed() {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        Stream<Path> debian = Stream.of(versions == null ? new File[0] : versions)
                .map(version -> version.toPath().resolve("bin"))
                .sorted(Comparator.reverseOrder());
        Stream<Path> path = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(Path::of);
        // Look for the server itself, because a client-only installation may have initdb too.
        return Stream.concat(debian, path)
                .filter(bin -> Stream.of("initdb", "pg_ctl", "postgres")
                        .map(bin::resolve)
                        .allMatch(Files::isExecutable))
                .findFirst();
    }
}
