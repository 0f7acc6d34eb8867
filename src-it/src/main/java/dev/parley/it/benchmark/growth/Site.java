package dev.parley.it.benchmark.growth;

import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the trials of one JVM keep their stores and files. */
public final class Site implements AutoCloseable {
    private final Path directory;
    private final @Nullable PostgresServer postgres;
    private final @Nullable ProcessHandle postmaster;

    public Site(StoreKind store, Path directory) throws IOException {
        this.directory = directory;
        // Autovacuum would charge one job for the rows of another.
        postgres = store == StoreKind.POSTGRES
                ? new PostgresServer("autovacuum = off", "max_prepared_transactions = 1000")
                : null;
        postmaster = postgres == null ? null : postmasterOf(postgres);
    }

    Path newDirectory() throws IOException {
        return Files.createTempDirectory(directory, "trial");
    }

    /** The settings of a store that does not exist yet. */
    Map<String, String> newStore(Path trial) {
        return postgres == null
                ? Map.of("store", trial.resolve("store").toString())
                : Map.of(
                        "store", postgres.url(), "user", PostgresServer.USER, "schema", PostgresServer.newSchemaName());
    }

    void discard(Path trial, Map<String, String> store) throws IOException {
        if (postgres != null) {
            postgres.execute("DROP SCHEMA IF EXISTS " + store.get("schema") + " CASCADE");
        }
        try (Stream<Path> files = Files.walk(trial)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    CpuMeter newMeter() {
        return new CpuMeter(postmaster);
    }

    @Override
    public void close() {
        if (postgres != null) {
            postgres.close();
        }
    }

    private static ProcessHandle postmasterOf(PostgresServer postgres) throws IOException {
        String pid =
                Files.readAllLines(postgres.data().resolve("postmaster.pid")).get(0);
        return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    }
}
