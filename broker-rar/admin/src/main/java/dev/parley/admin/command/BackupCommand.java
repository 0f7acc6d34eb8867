package dev.parley.admin.command;

import dev.parley.BrokerException;
import dev.parley.admin.terminal.Terminal;
import java.nio.file.Path;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Copies an embedded store. */
@Command(
        name = "backup",
        description = "Writes a snapshot of an embedded store to a new file, while its broker runs or is stopped.",
        footer = {"%nExample:", "  backup --store data monday.backup"})
final class BackupCommand implements Runnable {
    @Mixin
    private StoreOptions store = new StoreOptions();

    @Parameters(paramLabel = "FILE", description = "The file to write. It must not exist.")
    private Path file = Path.of("");

    private final Terminal terminal;

    BackupCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (store.lacksStore()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    store.location().identity() + " holds no store, so there is nothing to back up. Check --store.");
        }
        UUID id = store.with(broker -> {
            broker.backUp(file.toAbsolutePath());
            return broker.inspector().node().brokerId();
        });
        terminal.println("Broker " + id + " is backed up in " + file + ".");
    }
}
