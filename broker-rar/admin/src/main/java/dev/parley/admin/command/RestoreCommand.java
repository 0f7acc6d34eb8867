package dev.parley.admin.command;

import dev.parley.BrokerException;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.provider.StoreProviders;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Restores a backup into an empty directory. */
@Command(
        name = "restore",
        description = "Puts a backup into a directory that has no store. The broker there starts disabled.",
        footer = {"%nExample:", "  restore --store restored monday.backup"})
final class RestoreCommand implements Runnable, NeedsOwnProcess {
    @Mixin
    private StoreOptions store = new StoreOptions();

    @Parameters(paramLabel = "FILE", description = "What backup wrote.")
    private Path file = Path.of("");

    private final Terminal terminal;

    RestoreCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (!(store.location() instanceof StoreLocation.Directory directory)) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "A backup is restored into a directory. Give one as --store; copy then moves it to PostgreSQL.");
        }
        terminal.println("Broker " + StoreProviders.embedded().restore(file, directory.path()) + " is restored in "
                + directory.path() + ".");
        terminal.println(DatabaseOptions.RESTORED);
    }
}
