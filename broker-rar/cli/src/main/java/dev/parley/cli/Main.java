package dev.parley.cli;

import dev.parley.BrokerException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of parley-cli.jar. */
@Command(
        name = "parley-cli",
        description = "Runs T-SQL against a Parley broker, or serves one.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        footer = {
            "%nExamples:",
            "  java -jar parley-cli.jar apply --store data parley.sql",
            "  java -jar parley-cli.jar run --store data --format json send.sql",
            "  java -jar parley-cli.jar shell --store jdbc:postgresql://db/shop --user shop",
            "%nThe exit status is 0 for success, 1 for an error, and 2 for wrong arguments."
        })
public final class Main {

    static final int FAILED = 1;

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Parley " + Main.class.getPackage().getImplementationVersion()};
        }
    }

    private Main() {}

    @SuppressWarnings("SystemConsoleNull") // Java 17 has no other way to tell; at worst a pipe gets prompts.
    public static void main(String[] arguments) {
        // System.out would hide a failure to write.
        Terminal terminal =
                new Terminal(System.in, new FileOutputStream(FileDescriptor.out), System.err, System.console() != null);
        System.exit(execute(terminal, arguments));
    }

    static int execute(Terminal terminal, String... arguments) {
        return new CommandLine(new Main())
                .addSubcommand(new RunCommand(terminal))
                .addSubcommand(new ApplyCommand(terminal))
                .addSubcommand(new ShellCommand(terminal))
                .addSubcommand(new ServeCommand(terminal))
                .addSubcommand(new ExportCommand(terminal))
                .addSubcommand(new DdlCommand(terminal))
                .addSubcommand(new CommandLine.HelpCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(terminal.out(), true))
                .setErr(terminal.err())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof BrokerException refusal)) {
                        throw failure;
                    }
                    terminal.report(refusal);
                    return FAILED;
                })
                .execute(arguments);
    }
}
