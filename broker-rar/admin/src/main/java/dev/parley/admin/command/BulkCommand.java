package dev.parley.admin.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BulkRepair;
import dev.parley.admin.FailedMessage;
import dev.parley.admin.option.CauseOption;
import dev.parley.admin.option.FilterOptions;
import dev.parley.admin.socket.ReadsScripts;
import dev.parley.admin.terminal.InputLines;
import dev.parley.admin.terminal.ProgressLines;
import dev.parley.admin.terminal.ScriptFiles;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.view.Views;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that repairs many messages, and says what it has left. */
abstract class BulkCommand extends RepairCommand {

    private static final String FAILED_QUEUE =
            "DLQ for all dead letters and skipped messages, or the queue that they were meant for.";

    /** How a repair is named in the present and the past, and what it counts. */
    private record Words(String verb, String past, String noun) {}

    @Mixin
    FilterOptions filters = new FilterOptions();

    @Option(names = "--dry-run", description = "Counts them, and changes nothing.")
    boolean dryRun;

    private final Words words;
    private final ProgressLines lines;

    private BulkCommand(Terminal terminal, Words words) {
        super(terminal);
        this.words = words;
        lines = new ProgressLines(terminal);
    }

    abstract BulkRepair choose(BrokerRepairs repairs);

    @Override
    String apply(BrokerRepairs repairs) {
        BulkRepair chosen = filters.narrow(choose(repairs));
        return dryRun ? summary(count(chosen), true) : run(chosen);
    }

    String run(BulkRepair chosen) {
        return summary(
                chosen.run(progress -> lines.report(
                        progress.done() == 0 && progress.left().isEmpty()
                                ? counted(progress)
                                : tally(progress, false))),
                false);
    }

    final BulkRepair.Progress count(BulkRepair chosen) {
        return chosen.dryRun(progress -> lines.report(counted(progress)));
    }

    final String summary(BulkRepair.Progress progress, boolean dry) {
        StringBuilder text = new StringBuilder(tally(progress, dry)).append('.');
        progress.left()
                .forEach((obstacle, count) -> text.append(dry ? "\nWould leave " : "\nLeft ")
                        .append(count)
                        .append(why(obstacle, progress)));
        long gone = progress.chosen()
                - progress.done()
                - progress.left().values().stream().mapToLong(Long::longValue).sum();
        return Terminal.printable(
                gone <= 0
                        ? text.toString()
                        : text + "\nPassed over " + gone + " that were taken or changed meanwhile.");
    }

    private String counted(BulkRepair.Progress progress) {
        return "Counted " + progress.chosen() + " " + words.noun();
    }

    private String tally(BulkRepair.Progress progress, boolean dry) {
        return (dry ? "Would " + words.verb() : words.past()) + " " + progress.done() + " of " + progress.chosen() + " "
                + words.noun();
    }

    private static String why(BulkRepair.Obstacle obstacle, BulkRepair.Progress progress) {
        return switch (obstacle) {
            case DIALOG_OVER ->
                " whose dialogs are over, or lead to another broker: --one-way posts them to the same services.";
            case DIALOG_OPEN -> " whose dialogs are in use, or are chosen only in part: end-dialogs ends such dialogs.";
            case LOCKED -> " in locked groups: run it again for those.";
            case QUEUE_FULL -> " for a queue that is full: run it again when there is room.";
            case REFUSED ->
                " that cannot be sent, or wait behind one that cannot. The first: "
                        + progress.refusal().orElse("");
        };
    }

    @Command(
            name = "replay",
            description =
                    "Sends dead letters and skipped messages back to their services, in order and with a full set of attempts. It can be stopped and run again.",
            footer = {
                "%nExample:",
                "  replay DLQ --store data --where \"JMS_SSB_DeadService = 'Payment'\" --newer-than 2h --dry-run"
            })
    static final class Replay extends BulkCommand {

        @Parameters(paramLabel = "QUEUE", description = FAILED_QUEUE)
        private String queue = "";

        @Mixin
        private CauseOption cause = new CauseOption();

        @Option(
                names = "--one-way",
                description = "Posts a message to its service if its dialog is over. No reply can be sent to it.")
        private boolean oneWay;

        Replay(Terminal terminal) {
            super(terminal, new Words("replay", "Replayed", "messages"));
        }

        @Override
        BulkRepair choose(BrokerRepairs repairs) {
            BulkRepair chosen = cause.narrow(repairs.replay(queue));
            return oneWay ? chosen.oneWay() : chosen;
        }

        @Override
        String advice(ManagedBroker broker) {
            boolean parked = broker.inspector().views().failures(Views.FAILURE_SAMPLE).groups().stream()
                    .anyMatch(group -> group.count(FailedMessage.Place.PARKED) > 0
                            && cause.id().map(group.causeId()::equals).orElse(true));
            return parked
                    ? "\nParked groups are not replayed, as their messages are still in their queues. Give those back with: "
                            + FailuresCommand.retrying(broker, cause.id())
                    : "";
        }
    }

    @Command(
            name = "move",
            description =
                    "Posts the messages that wait in a queue to a service, in order. Those of open dialogs stay. It can be stopped and run again.",
            footer = {"%nExample:", "  move OrderQueue --to Archive --store data --where \"region = 'north'\""})
    static final class Move extends BulkCommand {

        @Parameters(paramLabel = "QUEUE", description = "Its name, as a statement takes it.")
        private String queue = "";

        @Option(names = "--to", required = true, paramLabel = "SERVICE", description = "The service that gets them.")
        private String service = "";

        Move(Terminal terminal) {
            super(terminal, new Words("move", "Moved", "messages"));
        }

        @Override
        BulkRepair choose(BrokerRepairs repairs) {
            return repairs.move(queue, service);
        }
    }

    /** Says how many it will destroy, and then destroys no more than that. */
    abstract static class Destroying extends BulkCommand implements ReadsScripts {

        @Option(names = "--yes", description = "Destroys them without asking.")
        private boolean confirmed;

        Destroying(Terminal terminal) {
            super(terminal, new Words("destroy", "Destroyed", "messages"));
        }

        @Override
        public List<String> scripts() {
            return confirmed ? List.of() : List.of(ScriptFiles.STANDARD_INPUT);
        }

        @Override
        String run(BulkRepair chosen) {
            BulkRepair.Progress counted = count(chosen);
            if (counted.done() == 0) {
                return summary(counted, false);
            }
            terminal.println("This destroys " + counted.done() + " messages for good.");
            if (!confirmed && !agrees()) {
                throw new BrokerException(
                        BrokerException.INVALID_ARGUMENT,
                        "Nothing is destroyed. Give --yes to destroy them, or --dry-run to count them.");
            }
            return super.run(chosen.asCounted(counted.confirmation()));
        }

        private boolean agrees() {
            if (!terminal.interactive()) {
                return false;
            }
            terminal.err().append("Type yes to go on: ").flush();
            return new InputLines(terminal.environment(), UTF_8)
                    .next()
                    .filter(line -> line.strip().equalsIgnoreCase("yes"))
                    .isPresent();
        }
    }

    @Command(
            name = "purge",
            description =
                    "Destroys the messages that wait in a queue. Those of open dialogs stay. It first says how many, and asks.",
            footer = {"%nExample:", "  purge OrderQueue --store data --older-than 7d --yes"})
    static final class Purge extends Destroying {

        @Parameters(paramLabel = "QUEUE", description = "Its name, as a statement takes it.")
        private String queue = "";

        Purge(Terminal terminal) {
            super(terminal);
        }

        @Override
        BulkRepair choose(BrokerRepairs repairs) {
            return repairs.purge(queue);
        }
    }

    @Command(
            name = "discard",
            description = "Destroys dead letters and skipped messages. It first says how many, and asks.")
    static final class Discard extends Destroying {

        @Parameters(paramLabel = "QUEUE", description = FAILED_QUEUE)
        private String queue = "";

        @Mixin
        private CauseOption cause = new CauseOption();

        Discard(Terminal terminal) {
            super(terminal);
        }

        @Override
        BulkRepair choose(BrokerRepairs repairs) {
            return cause.narrow(repairs.discard(queue));
        }
    }

    @Command(
            name = "retry",
            description = "Gives a parked group, or many, back to the readers, with a full set of attempts.",
            footer = {"%nExample:", "  retry --all --store data --cause 1f0c9a2e"})
    static final class Retry extends BulkCommand {

        @Parameters(paramLabel = "GROUP", arity = "0..1", description = "The conversation group's id.")
        private @Nullable UUID group;

        @Option(
                names = "--all",
                description = "All parked groups, or those whose poison messages the other options choose.")
        private boolean all;

        @Option(names = "--queue", paramLabel = "QUEUE", description = "Only the groups of this queue.")
        private @Nullable String queue;

        @Mixin
        private CauseOption cause = new CauseOption();

        Retry(Terminal terminal) {
            super(terminal, new Words("retry", "Retried", "groups"));
        }

        @Override
        String apply(BrokerRepairs repairs) {
            boolean many = all || queue != null || cause.id().isPresent() || filters.isGiven();
            if (group == null ? !many : many || dryRun) {
                throw new BrokerException(
                        BrokerException.INVALID_ARGUMENT, "Give one group's id and no filter, or give --all.");
            }
            if (group == null) {
                return super.apply(repairs);
            }
            repairs.retry(group);
            return "Group " + group + " is back with its readers.";
        }

        @Override
        BulkRepair choose(BrokerRepairs repairs) {
            return cause.narrow(queue == null ? repairs.retryParked() : repairs.retryParked(queue));
        }
    }
}
