package dev.parley.it.benchmark.growth.job;

import static dev.parley.it.benchmark.growth.job.Backlogs.FROM;
import static dev.parley.it.benchmark.growth.job.Backlogs.OTHER;
import static dev.parley.it.benchmark.growth.job.Backlogs.TO;

import dev.parley.BrokerSession;
import dev.parley.DialogState;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.BulkRepair;
import dev.parley.admin.FailedMessage;
import dev.parley.admin.Query;
import dev.parley.it.benchmark.growth.Job;
import dev.parley.it.benchmark.growth.StoreKind;
import dev.parley.it.benchmark.growth.Trial;
import dev.parley.runtime.Parley;
import dev.parley.testing.PostgresServer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** What operators do, on a broker that has as many dialogs as plain messages. */
final class OperatorJobs {
    static final List<Job> ALL = List.of(
            new Job("views", 1000, OperatorJobs::views),
            new Job("backup", 2000, OperatorJobs::backup).onlyOn(StoreKind.EMBEDDED),
            new Job("copy", 1000, OperatorJobs::copy).onlyOn(StoreKind.POSTGRES),
            new Job("bulk-end", 200, OperatorJobs::bulkEnd),
            new Job("replay", 500, OperatorJobs::replay));

    private static final int PAGE = 20;

    private OperatorJobs() {}

    /** Leaves the dialogs' messages in {@link Backlogs#TO}, and the plain ones in {@link Backlogs#OTHER}. */
    static List<UUID> fill(Trial trial) {
        Backlogs.define(trial);
        Backlogs.plain(trial, OTHER, trial.size());
        return Backlogs.dialogs(trial, FROM, TO, trial.size());
    }

    /** Returns how many messages it has seen. */
    static int browse(Trial trial, String queue, int most) throws JMSException {
        try (JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE)) {
            Enumeration<?> messages =
                    context.createBrowser(context.createQueue(queue)).getEnumeration();
            int seen = 0;
            for (; seen < most && messages.hasMoreElements(); seen++) {
                messages.nextElement();
            }
            return seen;
        }
    }

    private static void views(Trial trial) throws Exception {
        int size = trial.size();
        List<UUID> handles = fill(trial);
        BrokerViews views = trial.parley().views();
        trial.linear(
                "Browsing plain messages",
                () -> Checks.count("messages", size, browse(trial, OTHER, Integer.MAX_VALUE)));
        trial.linear(
                "Browsing dialogs' messages",
                () -> Checks.count("messages", size, browse(trial, TO, Integer.MAX_VALUE)));
        trial.flatSteps(
                "Browsing the first message",
                number -> Checks.count("messages", 1, browse(trial, number % 2 == 0 ? OTHER : TO, 1)));
        view(trial, "a queue of plain messages", views.queue(OTHER), size);
        view(trial, "a queue of dialogs' messages", views.queue(TO), size);
        view(trial, "the endpoints", views.endpoints(), 3 * size);
        view(trial, "the groups", views.groups(), 3 * size);
        trial.flatSteps("One dialog in the views, and the views that are empty", number -> {
            Checks.count(
                    "endpoints",
                    1,
                    views.endpoints().onDialog(handles.get(number)).stream().count());
            Checks.count(
                    "messages",
                    0,
                    views.queue(FROM).stream().count()
                            + views.transmissionQueue().stream().count());
            Checks.count(
                    "rows",
                    0,
                    views.parkedGroups().stream().count()
                            + views.skippedMessages().stream().count());
        });
        trial.linear(
                "Counting a queue in T-SQL",
                () -> Checks.contains(CommandLine.script(trial, "SELECT COUNT(*) FROM Target"), "" + size));
        trial.flat("Exporting beside a backlog", () -> runOften(trial, TO, "export"));
        trial.flat("Diagnosing beside a backlog", () -> runOften(trial, "No findings", "diagnose", "--patience=1h"));
    }

    /** One run of a short command is too close to the clock's tick. */
    private static void runOften(Trial trial, String expected, String... command) {
        IntStream.range(0, 3).forEach(run -> Checks.contains(CommandLine.run(trial, command), expected));
    }

    private static void view(Trial trial, String name, Query<?> query, int rows) throws Exception {
        trial.linear(
                "The whole view of " + name,
                () -> Checks.count("rows", rows, query.stream().count()));
        trial.flatSteps(
                "A page of " + name,
                number -> Checks.count("rows", PAGE, query.page(PAGE).rows().size()));
    }

    private static void backup(Trial trial) throws Exception {
        fill(trial);
        String backup = trial.file("backup").toString();
        Map<String, String> restored = Map.of("store", trial.file("restored").toString());
        trial.linear("A backup", () -> CommandLine.run(trial, "backup", backup));
        trial.linear("A restore", () -> CommandLine.run(restored, "", "restore", backup));
        checkQueue(restored, trial.size());
    }

    private static void copy(Trial trial) throws Exception {
        Path from = trial.file("embedded");
        try (Parley embedded = Parley.open(from);
                BrokerSession session = embedded.createSession()) {
            embedded.execute(Backlogs.service(TO));
            session.begin();
            IntStream.range(0, trial.size())
                    .forEach(number -> session.dialog().from(TO).to(TO).begin().send("DEFAULT", "x"));
            session.commit();
        }
        Map<String, String> copied = new HashMap<>(trial.settings());
        copied.put("schema", PostgresServer.newSchemaName());
        trial.linear(
                "Copying an embedded store to PostgreSQL", () -> CommandLine.run(copied, "", "copy", "--from=" + from));
        checkQueue(copied, trial.size());
    }

    private static void checkQueue(Map<String, String> store, int messages) {
        try (Parley parley = Parley.open(store)) {
            Checks.count("messages", messages, parley.views().queue(TO).stream().count());
        }
    }

    private static void bulkEnd(Trial trial) throws Exception {
        fill(trial);
        int few = 50;
        trial.parley().execute(Backlogs.service("Few"));
        Backlogs.dialogs(trial, "Few", TO, few);
        BulkEnd conversing = trial.parley().repairs().endDialogs(Set.of(DialogState.CONVERSING));
        trial.flat(
                "Ending one service's dialogs beside others",
                () -> Checks.count(
                        "ended dialogs",
                        few,
                        conversing.ofService("Few").run(progress -> {}).ended()));
        trial.awaitRest();
        trial.linear("Ending many dialogs", () -> {
            Checks.count(
                    "ended dialogs",
                    trial.size(),
                    conversing.ofService(FROM).run(progress -> {}).ended());
            // The sweeper deletes the ended sides.
            trial.awaitRest();
        });
        Backlogs.checkDepth(trial, TO, 2L * (trial.size() + few));
    }

    private static void replay(Trial trial) throws Exception {
        Backlogs.define(trial);
        trial.parley().execute(Backlogs.service("DLQ"));
        Backlogs.plain(trial, OTHER, trial.size());
        BrokerRepairs repairs = trial.parley().repairs();
        trial.linear("Moving many messages", () -> repairAll(trial, repairs.move(OTHER, "DLQ")));
        trial.linear(
                "Counting failures by cause",
                () -> Checks.count(
                        "dead letters",
                        trial.size(),
                        trial.parley().views().failures().groups().get(0).count(FailedMessage.Place.DEAD_LETTER)));
        trial.linear("Replaying many messages", () -> repairAll(trial, repairs.replay("DLQ")));
        trial.linear("Purging many messages", () -> repairAll(trial, repairs.purge(OTHER)));
    }

    private static void repairAll(Trial trial, BulkRepair repair) {
        Checks.count("messages", trial.size(), repair.run(progress -> {}).done());
    }
}
