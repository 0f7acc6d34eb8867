package dev.parley.admin.command;

import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.provider.StoreProviders;
import dev.parley.runtime.outbox.OutboxDdl;
import dev.parley.runtime.outbox.TableName;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints the SQL of the PostgreSQL store, or of an outbox table. */
@Command(
        name = "ddl",
        description =
                "Prints the SQL that creates Parley's tables and functions in PostgreSQL, for a DBA to run where Parley's own user may not. With --outbox, prints the outbox table for an application's database. It connects to nothing.",
        footer = {"%nExamples:", "  ddl --schema parley | psql shop", "  ddl --outbox mariadb | mariadb shop"})
final class DdlCommand implements Runnable {

    @Option(names = "--schema", paramLabel = "NAME", description = "The schema to create. Default: parley.")
    private @Nullable String schema;

    @Option(names = "--outbox", paramLabel = "DATABASE", description = "mariadb, mysql or postgresql.")
    private @Nullable String outbox;

    @Option(names = "--table", paramLabel = "NAME", description = "The outbox table to create. Default: parley_outbox.")
    private @Nullable String table;

    private final Terminal terminal;

    DdlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (outbox == null ? table != null : schema != null) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "--schema is for the store, and --table for --outbox. To put an outbox into a schema, give --table shop.parley_outbox.");
        }
        terminal.println(
                outbox == null
                        ? StoreProviders.database().ddl(requireNonNullElse(schema, StoreLocation.DEFAULT_SCHEMA))
                        : OutboxDdl.of(outbox).creating(table == null ? TableName.DEFAULT : new TableName(table)));
    }
}
