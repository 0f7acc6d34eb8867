package dev.parley.ops.cli;

import dev.parley.BrokerException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * The commands of parley-cli. One may run inside a server, so it talks only through its {@link Terminal}, reaches the
 * broker only through {@link StoreOptions}, and declares an argument that names a file as a {@code Path}.
 */
@Command(
        name = "parley-cli",
        description = "Runs T-SQL against a Parley broker, or serves one.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Commands.Version.class,
        footer = {
            "%nExamples:",
            "  java -jar parley-cli.jar apply --store data parley.sql",
            "  java -jar parley-cli.jar run --store data --format json send.sql",
            "  java -jar parley-cli.jar shell --store jdbc:postgresql://db/shop --user shop",
            "%nThe exit status is 0 for success, 1 for an error, and 2 for wrong arguments."
        })
public final class Commands {

    static final int FAILED = 1;

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Parley " + Commands.class.getPackage().getImplementationVersion()};
        }
    }

    private Commands() {}

    public static int execute(Terminal terminal, String... arguments) {
        return new CommandLine(new Commands())
                .addSubcommand(new RunCommand(terminal))
                .addSubcommand(new ApplyCommand(terminal))
                .addSubcommand(new ShellCommand(terminal))
                .addSubcommand(new ServeCommand(terminal))
                .addSubcommand(new ExportCommand(terminal))
                .addSubcommand(new BackupCommand(terminal))
                .addSubcommand(new RestoreCommand(terminal))
                .addSubcommand(new CopyCommand(terminal))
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
