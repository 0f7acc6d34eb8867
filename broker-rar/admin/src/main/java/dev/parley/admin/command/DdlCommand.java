package dev.parley.admin.command;

import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.provider.StoreProviders;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints the SQL of the PostgreSQL store. */
@Command(
        name = "ddl",
        description =
                "Prints the SQL that creates Parley's tables and functions in PostgreSQL, for a DBA to run where Parley's own user may not. It connects to nothing.",
        footer = {"%nExample:", "  ddl --schema parley | psql shop"})
final class DdlCommand implements Runnable {

    @Option(names = "--schema", paramLabel = "NAME", description = "The schema to create. Default: parley.")
    private String schema = StoreLocation.DEFAULT_SCHEMA;

    private final Terminal terminal;

    DdlCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        terminal.println(StoreProviders.database().ddl(schema));
    }
}
