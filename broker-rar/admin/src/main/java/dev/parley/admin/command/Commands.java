package dev.parley.admin.command;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.admin.socket.FrameChannel;
import dev.parley.admin.socket.RemoteCommand;
import dev.parley.admin.terminal.ParleyVersion;
import dev.parley.admin.terminal.Terminal;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/**
 * Parses a command line, and runs its command here or in the broker that has the store open. Because a command may run
 * inside a server, it must talk only through its {@link Terminal}, reach the broker only through {@link StoreOptions},
 * and declare each argument that names a file as a {@code Path}.
 */
@Command(
        name = "parley-cli",
        description = "Runs T-SQL against a Parley broker, or serves one.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = ParleyVersion.class,
        footer = {
            "%nExamples:",
            "  java -jar parley-cli.jar apply --store data parley.sql",
            "  java -jar parley-cli.jar run --store data --format json send.sql",
            "  java -jar parley-cli.jar shell --store 'jdbc:postgresql://db/shop?sslmode=verify-full' --user shop",
            "%nThe exit status is 0 for success, 1 for an error, and 2 for wrong arguments."
        })
public final class Commands {

    static final int FAILED = 1;

    private final Terminal terminal;
    private final @Nullable HostedCommands host;

    /** {@code host} is null in the command line's own process, and set when a running broker executes the command. */
    Commands(Terminal terminal, @Nullable HostedCommands host) {
        this.terminal = terminal;
        this.host = host;
    }

    public static int execute(Terminal terminal, String... arguments) {
        return new Commands(terminal, null).execute(List.of(arguments));
    }

    /** Finds the invocation that a subcommand or a mixin belongs to. */
    static Commands of(@Nullable CommandSpec part) {
        return (Commands) requireNonNull(part).root().userObject();
    }

    Terminal terminal() {
        return terminal;
    }

    Optional<HostedCommands> host() {
        return Optional.ofNullable(host);
    }

    int execute(List<String> arguments) {
        CommandLine line = new CommandLine(this)
                .addSubcommand(new RunCommand(terminal))
                .addSubcommand(new ApplyCommand(terminal))
                .addSubcommand(new ShellCommand(terminal))
                .addSubcommand(new ServeCommand(terminal))
                .addSubcommand(new ExportCommand(terminal))
                .addSubcommand(new DiagnoseCommand(terminal))
                .addSubcommand(new FailuresCommand(terminal));
        RepairCommand.all(terminal).forEach(line::addSubcommand);
        return line.addSubcommand(new BodyCommand.Save(terminal))
                .addSubcommand(new BodyCommand.Resend(terminal))
                .addSubcommand(new FailuresCommand.Log(terminal))
                .addSubcommand(new BackupCommand(terminal))
                .addSubcommand(new RestoreCommand(terminal))
                .addSubcommand(new CopyCommand(terminal))
                .addSubcommand(new MigrateCommand(terminal))
                .addSubcommand(new DdlCommand(terminal))
                .addSubcommand(new CommandLine.HelpCommand())
                .registerConverter(Path.class, terminal.environment()::path)
                .setExecutionStrategy(this::dispatch)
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
                .execute(arguments.toArray(String[]::new));
    }

    private int dispatch(ParseResult parsed) {
        Integer helped = CommandLine.executeHelpRequest(parsed);
        if (helped != null) {
            return helped;
        }
        try {
            List<CommandLine> chain = parsed.asCommandLineList();
            Optional<FrameChannel> broker =
                    brokerFor(chain.get(chain.size() - 1).getCommandSpec());
            return broker.isPresent()
                    ? new RemoteCommand(terminal, parsed).to(broker.get())
                    : new CommandLine.RunLast().execute(parsed);
        } catch (BrokerException e) {
            terminal.report(e);
            return FAILED;
        }
    }

    /** A connection to the broker that has the command's store open, if the command is to run there. */
    private Optional<FrameChannel> brokerFor(CommandSpec command) {
        if (host != null || command.userObject() instanceof NeedsOwnProcess) {
            return Optional.empty();
        }
        return command.mixins().values().stream()
                .map(CommandSpec::userObject)
                .filter(StoreOptions.class::isInstance)
                .map(StoreOptions.class::cast)
                .findFirst()
                .flatMap(StoreOptions::runningBroker);
    }
}
