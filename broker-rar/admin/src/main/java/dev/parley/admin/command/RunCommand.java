package dev.parley.admin.command;

import dev.parley.admin.socket.ReadsScripts;
import dev.parley.admin.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Executes scripts, statement by statement. */
@Command(
        name = "run",
        description =
                "Executes scripts in order, as SQL Server would, and stops at the first error that is not caught. With --continue, the exit status is still 1. Result sets go to standard output; PRINT, notices and errors to standard error.",
        footer = {
            "%nExamples:",
            "  run --store data setup.sql send.sql",
            "  echo \"SELECT * FROM OrderQueue\" | java -jar parley-cli.jar run --store data -"
        })
final class RunCommand implements Callable<Integer>, ReadsScripts {

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Mixin
    private final ScriptRunner scripts;

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "A script, or - for standard input.")
    private List<String> files = new ArrayList<>();

    RunCommand(Terminal terminal) {
        scripts = new ScriptRunner(terminal);
    }

    @Override
    public List<String> scripts() {
        return files;
    }

    @Override
    public Integer call() {
        return store.with(scripts.of(files));
    }
}
