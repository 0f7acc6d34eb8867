package dev.parley.it.benchmark.growth.job;

import static dev.parley.it.benchmark.growth.job.Backlogs.FROM;
import static dev.parley.it.benchmark.growth.job.Backlogs.OTHER;
import static dev.parley.it.benchmark.growth.job.Backlogs.TO;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.it.benchmark.growth.Job;
import dev.parley.it.benchmark.growth.Trial;
import dev.parley.runtime.Parley;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;

/** Sending and receiving beside messages that are for someone else. */
final class BacklogJobs {
    static final List<Job> ALL = List.of(
            new Job("behind-held", 300, BacklogJobs::behindHeld),
            new Job("behind-contracts", 1000, BacklogJobs::behindContracts),
            new Job("quotas", 1000, BacklogJobs::quotas));

    private BacklogJobs() {}

    /** Sends a message to {@link Backlogs#TO}, whose queue must be empty, and receives it. */
    static void passOnNewDialog(BrokerSession session) {
        session.dialog().from(FROM).to(TO).begin().send("DEFAULT", "new");
        Checks.same("The next message", "new", Backlogs.next(session, TO).text());
    }

    private static void behindHeld(Trial trial) throws Exception {
        Backlogs.plain(trial, TO, trial.size() + Trial.STEPS);
        JMSContext slow = trial.jms(JMSContext.CLIENT_ACKNOWLEDGE);
        JMSConsumer holder = slow.createConsumer(slow.createQueue(TO));
        IntStream.range(0, trial.size()).forEach(number -> Checks.nextText(holder, "m" + number));
        JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
        JMSConsumer consumer = context.createConsumer(context.createQueue(TO));
        trial.flatSteps(
                "A receive behind another session's unacknowledged messages",
                number -> Checks.nextText(consumer, "m" + (trial.size() + number)));
        slow.acknowledge();
    }

    private static void behindContracts(Trial trial) throws Exception {
        Backlogs.define(trial);
        trial.parley()
                .execute("CREATE CONTRACT Wanted ([DEFAULT] SENT BY ANY); ALTER SERVICE Target (ADD CONTRACT Wanted)");
        Backlogs.dialogs(trial, FROM, TO, trial.size());
        BlockingQueue<String> delivered = new LinkedBlockingQueue<>();
        try (BrokerSession session = trial.parley().createSession();
                Parley.Listening listening = trial.parley()
                        .listen(
                                Map.of("queue", TO, "contracts", "Wanted"),
                                delivery -> delivery.messages().forEach(message -> delivered.add(message.text())))) {
            trial.flatSteps("A delivery behind the messages of another contract", number -> {
                session.dialog().from(FROM).to(TO).on("Wanted").begin().send("DEFAULT", "m" + number);
                Checks.same("The delivered message", "m" + number, delivered.take());
            });
        }
    }

    private static void quotas(Trial trial) throws Exception {
        Backlogs.define(trial);
        sendMany(trial, OTHER, "no quota");
        trial.parley().execute("""
                ALTER QUEUE Target WITH MAX_MESSAGES = 1000000, MAX_BYTES = 1 GB;
                ALTER DATABASE CURRENT SET TRANSMISSION_QUEUE (MAX_MESSAGES = 1000000, MAX_BYTES = 1 GB);
                """);
        sendMany(trial, TO, "a queue's quota");
        sendMany(trial, "WithNoRoute", "the transmission queue's quota");
        Backlogs.checkDepth(trial, TO, trial.size() + Trial.STEPS);
        Checks.count(
                "messages in transmission",
                trial.size() + Trial.STEPS,
                trial.parley().views().transmissionQueue().stream().count());
    }

    private static void sendMany(Trial trial, String service, String quota) throws Exception {
        try (BrokerSession session = trial.parley().createSession()) {
            Dialog dialog = session.dialog().from(FROM).to(service).begin();
            trial.linear("SENDs under " + quota + " in one transaction", () -> sendAll(session, dialog, trial.size()));
            trial.flatSteps("A SEND under " + quota + ", behind a backlog", number -> dialog.send("DEFAULT", "x"));
        }
    }

    private static void sendAll(BrokerSession session, Dialog dialog, int count) {
        session.begin();
        IntStream.range(0, count).forEach(number -> dialog.send("DEFAULT", "x"));
        session.commit();
    }
}
