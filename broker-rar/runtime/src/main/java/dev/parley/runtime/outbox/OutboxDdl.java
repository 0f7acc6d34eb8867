package dev.parley.runtime.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.stream.Stream;

/** The SQL that creates an outbox table, for each kind of database. */
public enum OutboxDdl {
    MARIADB("mariadb.sql"),
    MYSQL("mariadb.sql"),
    POSTGRESQL("postgresql.sql");

    private final String script;

    OutboxDdl(String script) {
        this.script = script;
    }

    /** Takes a constant's name in any case. */
    public static OutboxDdl of(String database) {
        return Stream.of(values())
                .filter(kind -> kind.name().equalsIgnoreCase(database))
                .findFirst()
                .orElseThrow(() -> new BrokerException(
                        BrokerException.CONFIGURATION,
                        "Parley has no outbox table for '%s'. Give mariadb, mysql or postgresql.".formatted(database)));
    }

    public String creating(TableName table) {
        try (InputStream in = requireNonNull(OutboxDdl.class.getResourceAsStream(script))) {
            return new String(in.readAllBytes(), UTF_8)
                    .replace("{table}", table.text())
                    .replace("{owner}", table.owner())
                    .replace("{name}", table.withoutSchema());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
