package dev.parley.admin.command;

import dev.parley.admin.option.FormatOptions;
import dev.parley.admin.option.ScriptOptions;
import dev.parley.admin.socket.ReadsScripts;
import dev.parley.admin.terminal.InputLines;
import dev.parley.admin.terminal.ScriptFiles;
import dev.parley.admin.terminal.Terminal;
import dev.parley.tsql.expression.Variables;
import dev.parley.tsql.run.BatchParser;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.syntax.Batch;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.ScriptError;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Executes statements as a person types them. */
@Command(
        name = "shell",
        description =
                "Executes statements as they are typed: at a semicolon that ends one, or at GO. Variables last for the whole session. Leave with exit or Ctrl-D.",
        footer = {"%nExample:", "  shell --store data"})
final class ShellCommand implements Callable<Integer>, ReadsScripts {

    private static final Pattern EXIT = Pattern.compile("(?i)\\s*:?(exit|quit)\\s*;?\\s*");

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Mixin
    private FormatOptions format = new FormatOptions();

    @Mixin
    private ScriptOptions scriptOptions = new ScriptOptions();

    private final Terminal terminal;
    private Variables variables = new Variables();
    private int status;

    ShellCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    static void warnIfOpen(ScriptSession session, Terminal terminal) {
        if (session.status().transactionCount() > 0) {
            terminal.err()
                    .println(
                            "A transaction is still open at the end, and is rolled back. Add COMMIT to keep its work.");
        }
    }

    @Override
    public List<String> scripts() {
        return List.of(ScriptFiles.STANDARD_INPUT);
    }

    @Override
    public Integer call() {
        return store.with(broker -> {
            try (ScriptSession session = broker.openSession(format.outputTo(terminal))) {
                readAndRun(
                        session,
                        new BatchSplitter(
                                ScriptFiles.STANDARD_INPUT_NAME, scriptOptions.variables(terminal.environment())));
                warnIfOpen(session, terminal);
            }
            return terminal.interactive() ? 0 : status;
        });
    }

    private void readAndRun(ScriptSession session, BatchSplitter typed) {
        InputLines lines = scriptOptions.input(terminal.environment());
        prompt("End a statement with ; or GO. Leave with exit.\nparley> ");
        for (Optional<String> line = lines.next();
                line.isPresent() && !EXIT.matcher(line.get()).matches();
                line = lines.next()) {
            accept(session, typed, line.get());
            boolean inTransaction = session.status().transactionCount() > 0;
            prompt(!typed.pending().text().isBlank() ? "   ...> " : inTransaction ? "parley*> " : "parley> ");
        }
        run(session, typed.take(1));
    }

    private void accept(ScriptSession session, BatchSplitter typed, String line) {
        try {
            Optional<Batch> ended = typed.add(line);
            if (ended.isPresent()) {
                run(session, ended.get());
            } else if (line.contains(";") && BatchParser.isComplete(typed.pending(), variables.carriedOver())) {
                run(session, typed.take(1));
            }
        } catch (ScriptError e) {
            typed.take(0);
            failed(e);
        }
    }

    private void run(ScriptSession session, Batch batch) {
        try {
            for (int round = 0; round < batch.repeats(); round++) {
                variables = variables.carriedOver();
                session.run(batch, variables);
            }
        } catch (ScriptError e) {
            failed(e);
        }
    }

    private void failed(ScriptError error) {
        terminal.report(error);
        status = Commands.FAILED;
    }

    private void prompt(String text) {
        if (terminal.interactive()) {
            terminal.err().print(text);
            terminal.err().flush();
        }
    }
}
