package dev.parley.admin.command;

import dev.parley.admin.terminal.Terminal;
import dev.parley.tsql.export.CatalogExport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints the catalog. */
@Command(
        name = "export",
        description =
                "Prints the broker's definitions as a script that apply and run accept. Dialogs, messages and secrets are not in it.",
        footer = {"%nExample:", "  export --store data > parley.sql"})
final class ExportCommand implements Runnable {

    @Mixin
    private StoreOptions store = new StoreOptions();

    private final Terminal terminal;

    ExportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        store.definitions()
                .ifPresentOrElse(
                        definitions -> terminal.write(
                                out -> out.write(new CatalogExport(definitions, System.currentTimeMillis()).script())),
                        () -> terminal.err()
                                .println("There is no store in that directory, so there is nothing to export."));
    }
}
