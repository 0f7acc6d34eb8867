package dev.parley.engine.remote;

import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies of a closed store, as a snapshot of its machine would make them. Running one puts it back. */
final class StoreCopies {
    private StoreCopies() {}

    static Runnable ofFile(Path file) {
        try {
            byte[] copy = Files.readAllBytes(file);
            return () -> write(file, copy);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A data-only copy, which goes back into the same tables. */
    static Runnable ofSchema(String schema) {
        PostgresServer server = PostgresServer.common();
        String copy = PostgresServer.newSchemaName();
        server.execute("CREATE SCHEMA " + copy);
        forEachTable(schema, "CREATE TABLE " + copy + ".{table} AS TABLE " + schema + ".{table}");
        return () -> forEachTable(
                schema,
                "DELETE FROM %1$s.{table}; INSERT INTO %1$s.{table} OVERRIDING SYSTEM VALUE TABLE %2$s.{table}"
                        .formatted(schema, copy));
    }

    private static void forEachTable(String schema, String statements) {
        PostgresServer server = PostgresServer.common();
        server.query("SELECT tablename FROM pg_tables WHERE schemaname = '" + schema + "'").stream()
                .map(table -> statements.replace("{table}", table))
                .reduce((first, second) -> first + ";" + second)
                .ifPresent(server::execute);
    }

    private static void write(Path file, byte[] bytes) {
        try {
            Files.write(file, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
