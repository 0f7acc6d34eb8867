package dev.parley.admin.command;

import dev.parley.admin.option.FormatOptions;
import dev.parley.admin.option.ScriptOptions;
import dev.parley.admin.terminal.ScriptFiles;
import dev.parley.admin.terminal.Terminal;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.syntax.Batch;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptVariables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say how scripts are executed, and their execution in one session. */
final class ScriptRunner {

    @Mixin
    private FormatOptions format = new FormatOptions();

    @Mixin
    private ScriptOptions scriptOptions = new ScriptOptions();

    @Option(names = "--continue", description = "After an error, roll back and go on with the next batch.")
    private boolean continues;

    private final Terminal terminal;
    private int status;

    ScriptRunner(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Reads the files, and returns the work of executing them, which gives the exit status. */
    Function<ManagedBroker, Integer> of(List<String> files) {
        return of(files, session -> {});
    }

    /** As {@link #of(List)}, for scripts that run at every start of a broker. */
    Function<ManagedBroker, Integer> atStart(List<String> files) {
        return of(files, ScriptSession::unattended);
    }

    private Function<ManagedBroker, Integer> of(List<String> files, Consumer<ScriptSession> setUp) {
        ScriptVariables values = scriptOptions.variables(terminal.environment());
        List<Consumer<Consumer<Batch>>> scripts =
                files.stream().map(file -> script(file, values)).toList();
        return broker -> {
            try (ScriptSession session = broker.openSession(format.outputTo(terminal))) {
                setUp.accept(session);
                scripts.forEach(script -> script.accept(batch -> run(session, batch)));
                ShellCommand.warnIfOpen(session, terminal);
            }
            return status;
        };
    }

    /** A file is read now, so that a wrong name or an unset variable is found before anything runs. */
    private Consumer<Consumer<Batch>> script(String file, ScriptVariables values) {
        if (file.equals(ScriptFiles.STANDARD_INPUT)) {
            return runner -> new BatchSplitter(ScriptFiles.STANDARD_INPUT_NAME, values)
                    .read(scriptOptions.input(terminal.environment()).stream(), runner);
        }
        List<Batch> batches = new ArrayList<>();
        new BatchSplitter(file, values).read(scriptOptions.text(terminal.environment(), file), batches::add);
        return batches::forEach;
    }

    private void run(ScriptSession session, Batch batch) {
        try {
            session.run(batch);
        } catch (ScriptError e) {
            session.rollBack(e);
            if (!continues) {
                throw e;
            }
            terminal.report(e);
            status = Commands.FAILED;
        }
    }
}
