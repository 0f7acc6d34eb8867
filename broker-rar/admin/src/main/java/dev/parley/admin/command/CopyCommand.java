package dev.parley.admin.command;

import dev.parley.BrokerException;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.provider.BrokerCopy;
import dev.parley.engine.provider.StoreLocation;
import java.nio.file.Path;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Moves a broker to PostgreSQL. */
@Command(
        name = "copy",
        description =
                "Moves a stopped broker, with its open dialogs, from an embedded store to the PostgreSQL schema that --store names.",
        footer = {"%nExample:", "  copy --from data --store 'jdbc:postgresql://db/shop?sslmode=verify-full' --user shop"
        })
final class CopyCommand implements Runnable, NeedsOwnProcess {
    @Mixin
    private StoreOptions store = new StoreOptions();

    @Option(
            names = "--from",
            required = true,
            paramLabel = "DIRECTORY",
            description = "The embedded store. It does not open afterwards.")
    private Path from = Path.of("");

    private final Terminal terminal;

    CopyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (!(store.location() instanceof StoreLocation.Url url)) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "A broker is copied to PostgreSQL. Give a jdbc:postgresql URL as --store, or use backup and restore.");
        }
        UUID broker = BrokerCopy.move(from, url, terminal.err()::println);
        terminal.println("Broker %s is now at %s, in schema %s.".formatted(broker, url.login(), url.schema()));
    }
}
