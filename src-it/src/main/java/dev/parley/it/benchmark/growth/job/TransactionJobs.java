package dev.parley.it.benchmark.growth.job;

import static dev.parley.it.benchmark.growth.job.Backlogs.FROM;
import static dev.parley.it.benchmark.growth.job.Backlogs.TO;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.Savepoint;
import dev.parley.it.benchmark.growth.Job;
import dev.parley.it.benchmark.growth.Trial;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Queue;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Many statements in one transaction. */
final class TransactionJobs {
    static final List<Job> ALL = List.of(
            new Job("long-send", 500, TransactionJobs::send),
            new Job("long-receive", 200, TransactionJobs::receive),
            new Job("savepoints", 500, TransactionJobs::savepoints),
            new Job("long-jms", 300, TransactionJobs::jms),
            new Job("drain-loop", 200, TransactionJobs::drainLoop));

    private TransactionJobs() {}

    private static void send(Trial trial) throws Exception {
        Backlogs.define(trial);
        try (BrokerSession session = trial.parley().createSession()) {
            Dialog dialog = session.dialog().from(FROM).to(TO).begin();
            inOneTransaction(trial, "SENDs on one dialog", session, number -> dialog.send("DEFAULT", "m" + number));
            inOneTransaction(
                    trial,
                    "RECEIVEs from one dialog",
                    session,
                    number -> Checks.same(
                            "The next message",
                            "m" + number,
                            Backlogs.next(session, TO).text()));
            inOneTransaction(
                    trial,
                    "SENDs on new dialogs",
                    session,
                    number -> session.dialog().from(FROM).to(TO).begin().send("DEFAULT", "x"));
        }
        Backlogs.checkDepth(trial, TO, trial.size());
    }

    private static void receive(Trial trial) throws Exception {
        Backlogs.define(trial);
        UUID group = UUID.randomUUID();
        Backlogs.inBatches(
                trial,
                trial.size(),
                session -> session.dialog()
                        .from(FROM)
                        .to(TO)
                        .inGroup(group)
                        .begin()
                        .send("DEFAULT", "x"));
        try (BrokerSession session = trial.parley().createSession()) {
            inOneTransaction(
                    trial,
                    "RECEIVEs from many groups, with replies",
                    session,
                    number -> Backlogs.next(session, TO).dialog().send("DEFAULT", "reply"));
            inOneTransaction(
                    trial,
                    "RECEIVEs from the dialogs of one group, with ENDs",
                    session,
                    number -> Backlogs.next(session, FROM).dialog().end());
        }
        Backlogs.checkDepth(trial, FROM, 0);
        Backlogs.checkDepth(trial, TO, trial.size());
    }

    private static void savepoints(Trial trial) throws Exception {
        Backlogs.define(trial);
        List<Savepoint> kept = new ArrayList<>();
        try (BrokerSession session = trial.parley().createSession()) {
            inOneTransaction(trial, "Savepoints, every other one rolled back,", session, number -> {
                kept.add(session.savepoint());
                session.dialog().from(FROM).to(TO).begin().send("DEFAULT", "x");
                if (number % 2 == 0) {
                    kept.get(number).rollback();
                }
            });
        }
        Backlogs.checkDepth(trial, TO, trial.size() / 2);
    }

    private static void jms(Trial trial) throws Exception {
        JMSContext context = trial.jms(JMSContext.SESSION_TRANSACTED);
        Queue queue = context.createQueue(TO);
        JMSConsumer consumer = context.createConsumer(queue);
        for (boolean grouped : List.of(false, true)) {
            String kind = grouped ? " of one `JMSXGroupID`" : "";
            JMSProducer producer =
                    grouped ? context.createProducer().setProperty("JMSXGroupID", "g") : context.createProducer();
            inOneTransaction(trial, "JMS sends" + kind, number -> producer.send(queue, "m" + number), context::commit);
            inOneTransaction(
                    trial, "JMS receives" + kind, number -> Checks.nextText(consumer, "m" + number), context::commit);
        }
        Backlogs.checkDepth(trial, TO, 0);
    }

    private static void drainLoop(Trial trial) throws Exception {
        Backlogs.define(trial);
        Backlogs.dialogs(trial, FROM, TO, trial.size());
        trial.linear("T-SQL's loop of RECEIVE and END in one transaction", () -> CommandLine.script(trial, """
                DECLARE @handle UNIQUEIDENTIFIER;
                BEGIN TRANSACTION;
                WHILE 1 = 1
                BEGIN
                    RECEIVE TOP (1) @handle = conversation_handle FROM Target;
                    IF @@ROWCOUNT = 0 BREAK;
                    END CONVERSATION @handle;
                END
                COMMIT;
                """));
        Backlogs.checkDepth(trial, TO, 0);
        Backlogs.checkDepth(trial, FROM, trial.size());
    }

    private static void inOneTransaction(Trial trial, String work, BrokerSession session, IntConsumer statement)
            throws Exception {
        session.begin();
        inOneTransaction(trial, work, statement, session::commit);
    }

    private static void inOneTransaction(Trial trial, String work, IntConsumer statement, Runnable commit)
            throws Exception {
        trial.linear(work + " in one transaction", () -> {
            IntStream.range(0, trial.size()).forEach(statement);
            trial.sampleHeap();
            commit.run();
        });
    }
}
