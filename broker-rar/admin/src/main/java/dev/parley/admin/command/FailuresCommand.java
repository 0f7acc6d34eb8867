package dev.parley.admin.command;

import dev.parley.admin.BrokerViews;
import dev.parley.admin.FailedMessage;
import dev.parley.admin.FailedMessage.Place;
import dev.parley.admin.FailureGroup;
import dev.parley.admin.option.CauseOption;
import dev.parley.admin.option.FormatOptions;
import dev.parley.admin.terminal.JsonResultWriter;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.failure.RootCauses;
import dev.parley.runtime.broker.ShellCommands;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists what has failed. */
@Command(
        name = "failures",
        description =
                "Counts the dead letters, skipped messages and parked groups by queue and root cause, and says how to send them again.",
        footer = {"%nExamples:", "  failures --store data", "  failures --store data --messages --cause 1f0c9a2e"})
final class FailuresCommand implements Runnable {

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Mixin
    private CauseOption cause = new CauseOption();

    @Option(names = "--messages", description = "Lists each message with its id instead.")
    private boolean messages;

    @Option(
            names = "--format",
            paramLabel = "table|json",
            description = "With json, each cause or message is an object on a line of its own. Default: table.")
    private FormatOptions.Format format = FormatOptions.Format.TABLE;

    private final Terminal terminal;

    FailuresCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    static String retrying(ManagedBroker broker, Optional<String> causeId) {
        List<String> store = broker.inspector().node().storeOptions();
        return causeId.map(id -> ShellCommands.of(store, "retry", "--all", "--cause", id))
                .orElseGet(() -> ShellCommands.of(store, "retry", "--all"));
    }

    @Override
    public void run() {
        Predicate<String> chosen =
                cause.id().<Predicate<String>>map(id -> id::equals).orElse(id -> true);
        boolean json = format == FormatOptions.Format.JSON;
        int printed = store.withExisting(broker -> {
            BrokerViews views = broker.inspector().views();
            views.catalog().queues().stream()
                    .filter(queue -> !queue.isEnabled())
                    .forEach(queue -> terminal.err()
                            .println("Queue " + queue.name()
                                    + " is disabled. If a message has done that, diagnose shows it."));
            return terminal.printAll(
                    messages
                            ? views.failedMessages()
                                    .filter(message -> chosen.test(message.causeId()))
                                    .map(message -> json ? json(message) : text(message))
                            : views.failures().groups().stream()
                                    .filter(group -> chosen.test(group.causeId()))
                                    .map(group -> json ? json(group) : text(group, broker)));
        });
        if (printed == 0 && !json) {
            terminal.println("No message is set aside, and no group is parked.");
        }
    }

    private static String text(FailureGroup group, ManagedBroker broker) {
        long setAside = group.count(Place.DEAD_LETTER) + group.count(Place.SKIPPED);
        List<String> store = broker.inspector().node().storeOptions();
        return "Cause %s on %s: %s\n  %d dead letters, %d skipped messages and %d parked groups, from %s to %s.\n"
                        .formatted(
                                group.causeId(),
                                group.queue().orElse("no queue of this broker"),
                                group.cause(),
                                group.count(Place.DEAD_LETTER),
                                group.count(Place.SKIPPED),
                                group.count(Place.PARKED),
                                group.firstAt(),
                                group.lastAt())
                + group.queue()
                        .filter(queue -> setAside > 0)
                        .map(queue -> "  Replay: "
                                + ShellCommands.of(store, "replay", queue, "--cause", group.causeId()) + "\n")
                        .orElse("")
                + group.queue()
                        .filter(queue -> group.count(Place.PARKED) > 0)
                        .map(queue -> "  Retry: "
                                + ShellCommands.of(
                                        store, "retry", "--all", "--queue", queue, "--cause", group.causeId())
                                + "\n")
                        .orElse("");
    }

    private static String text(FailedMessage message) {
        return "%s  %-11s  %s  %s  '%s' for '%s': %s"
                .formatted(
                        message.id(),
                        message.place(),
                        message.causeId(),
                        message.failedAt(),
                        message.type(),
                        message.service(),
                        RootCauses.firstLine(message.rootCause()));
    }

    private static String json(FailureGroup group) {
        return "{\"queue\":%s,\"causeId\":\"%s\",\"cause\":%s,\"deadLetters\":%s,\"skipped\":%s,\"parked\":%s,\"firstAt\":\"%s\",\"lastAt\":\"%s\"}"
                .formatted(
                        quoted(group.queue()),
                        group.causeId(),
                        JsonResultWriter.quoted(group.cause()),
                        group.count(Place.DEAD_LETTER),
                        group.count(Place.SKIPPED),
                        group.count(Place.PARKED),
                        group.firstAt(),
                        group.lastAt());
    }

    private static String json(FailedMessage message) {
        return "{\"id\":\"%s\",\"place\":\"%s\",\"queue\":%s,\"service\":%s,\"conversation\":%s,\"type\":%s,\"failedAt\":\"%s\",\"causeId\":\"%s\",\"rootCause\":%s}"
                .formatted(
                        message.id(),
                        message.place(),
                        quoted(message.queue()),
                        JsonResultWriter.quoted(message.service()),
                        quoted(message.conversationId()),
                        JsonResultWriter.quoted(message.type()),
                        message.failedAt(),
                        message.causeId(),
                        JsonResultWriter.quoted(message.rootCause()));
    }

    private static String quoted(Optional<?> value) {
        return value.map(present -> JsonResultWriter.quoted(present.toString())).orElse("null");
    }

    /** Lists what operators have done. */
    @Command(
            name = "repair-log",
            description = "Lists the repairs of the last 90 days, the latest first, with who made each.")
    static final class Log implements Runnable {

        @Mixin
        private StoreOptions store = new StoreOptions();

        private final Terminal terminal;

        Log(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public void run() {
            int printed = store.withExisting(broker -> terminal.printAll(broker.inspector().views().repairLog().stream()
                    .map(repair -> "%s  %s has %s. Count: %d."
                            .formatted(repair.at(), repair.operator(), repair.act(), repair.count()))));
            if (printed == 0) {
                terminal.println("No repair is on record.");
            }
        }
    }
}
