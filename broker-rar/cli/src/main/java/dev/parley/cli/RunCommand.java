package dev.parley.cli;

import dev.parley.runtime.script.ScriptWaits;
import dev.parley.tsql.run.Session;
import dev.parley.tsql.syntax.Batch;
import dev.parley.tsql.syntax.Batches;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptVariables;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Executes scripts, statement by statement. */
@Command(
        name = "run",
        description =
                "Executes scripts in order, as SQL Server would, and stops at the first error that is not caught. Result sets go to standard output; PRINT, notices and errors to standard error.",
        footer = {
            "%nExamples:",
            "  run --store data setup.sql send.sql",
            "  echo \"SELECT * FROM OrderQueue\" | java -jar parley-cli.jar run --store data -"
        })
final class RunCommand implements Callable<Integer> {

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Mixin
    private FormatOptions format = new FormatOptions();

    @Mixin
    private VariableOptions variables = new VariableOptions();

    @Option(
            names = "--continue",
            description = "After an error, roll back and go on with the next batch. The exit status is still 1.")
    private boolean continues;

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "A script, or - for standard input.")
    private List<String> files = new ArrayList<>();

    private final Terminal terminal;
    private int status;

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        ScriptVariables values = variables.variables();
        List<Consumer<Consumer<Batch>>> scripts =
                files.stream().map(file -> script(file, values)).toList();
        return store.with(engine -> {
            try (Session session = Session.open(engine, new ScriptWaits(engine), format.outputTo(terminal))) {
                scripts.forEach(script -> script.accept(batch -> run(session, batch)));
                ShellCommand.warnIfOpen(session, terminal);
            }
            return status;
        });
    }

    /** A file is read now, so that a wrong name or an unset variable is found before anything runs. */
    private Consumer<Consumer<Batch>> script(String file, ScriptVariables values) {
        if (file.equals(ScriptFiles.STANDARD_INPUT)) {
            return runner -> new Batches(ScriptFiles.STANDARD_INPUT_NAME, values)
                    .read(new InputLines(terminal.in()).stream(), runner);
        }
        List<Batch> batches = new ArrayList<>();
        new Batches(file, values).read(ScriptFiles.text(file).lines(), batches::add);
        return batches::forEach;
    }

    private void run(Session session, Batch batch) {
        try {
            session.run(batch);
        } catch (ScriptError e) {
            session.rollBack(e);
            if (!continues) {
                throw e;
            }
            terminal.report(e);
            status = Main.FAILED;
        }
    }
}
