package dev.parley.admin.command;

import dev.parley.BrokerException;
import dev.parley.DialogState;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.option.DurationConverter;
import dev.parley.admin.option.ErrorOptions;
import dev.parley.admin.terminal.ProgressLines;
import dev.parley.admin.terminal.Terminal;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Ends dialogs in bulk. */
@Command(
        name = "end-dialogs",
        description =
                "Ends the dialogs in some states, a few at a time, while readers carry on. With --error or --description they end WITH ERROR. It can be stopped and run again.",
        footer = {"%nExample:", "  end-dialogs --store data --state DI,ER --service Web --older-than 7d --dry-run"})
final class EndDialogsCommand extends RepairCommand {

    /** Takes a state's code or its name. */
    static final class States implements ITypeConverter<DialogState> {
        @Override
        public DialogState convert(String text) {
            return Stream.of(DialogState.values())
                    .filter(state ->
                            state.code().equalsIgnoreCase(text) || state.name().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(() ->
                            new TypeConversionException("'" + text + "' is no state. Give SO, CO, DI, DO, ER or CD."));
        }
    }

    @Option(
            names = "--state",
            required = true,
            split = ",",
            paramLabel = "STATE",
            converter = States.class,
            description = "SO, CO, DI or ER; with --cleanup also DO or CD.")
    private Set<DialogState> states = new HashSet<>();

    @Option(names = "--service", paramLabel = "NAME", description = "Only this service's side of its dialogs.")
    private @Nullable String service;

    @Option(
            names = "--older-than",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "Only those begun at least this long ago, such as 12h or 7d.")
    private Duration age = Duration.ZERO;

    @Mixin
    private ErrorOptions error = new ErrorOptions();

    @Option(names = "--cleanup", description = "Ends them WITH CLEANUP: the far side is told nothing.")
    private boolean cleanup;

    @Option(
            names = "--discard-messages",
            description = "Also ends those that have messages left to receive or deliver.")
    private boolean discard;

    @Option(names = "--dry-run", description = "Counts them, and changes nothing.")
    private boolean dryRun;

    EndDialogsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    String apply(BrokerRepairs repairs) {
        if (cleanup && error.isGiven()) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "A cleanup tells the far side nothing. Give --cleanup or an error, not both.");
        }
        BulkEnd bulk = repairs.endDialogs(states).olderThan(age);
        bulk = service == null ? bulk : bulk.ofService(service);
        bulk = error.isGiven() ? bulk.withError(error.code(), error.description()) : bulk;
        bulk = cleanup ? bulk.withCleanup() : bulk;
        bulk = discard ? bulk.discardingMessages() : bulk;
        ProgressLines lines = new ProgressLines(terminal);
        Consumer<BulkEnd.Progress> report = progress -> lines.report(tally(progress));
        BulkEnd.Progress done = dryRun ? bulk.dryRun(report) : bulk.run(report);
        return tally(done) + "."
                + (discard ? (dryRun ? "\nWould discard " : "\nDiscarded ") + done.discarded() + " messages." : "")
                + (done.spared() == 0
                        ? ""
                        : "\nSpared " + done.spared()
                                + " with messages left to receive or deliver: --discard-messages ends them too.")
                + (done.locked() == 0
                        ? ""
                        : "\nPassed over " + done.locked() + " in locked groups: run it again for those.");
    }

    private String tally(BulkEnd.Progress progress) {
        return (dryRun ? "Would end " : "Ended ") + progress.ended() + " of " + progress.examined() + " dialogs";
    }
}
