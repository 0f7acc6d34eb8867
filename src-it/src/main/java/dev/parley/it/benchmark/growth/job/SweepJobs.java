package dev.parley.it.benchmark.growth.job;

import static dev.parley.it.benchmark.growth.job.Backlogs.FROM;
import static dev.parley.it.benchmark.growth.job.Backlogs.TO;

import dev.parley.BrokerSession;
import dev.parley.MessageKind;
import dev.parley.admin.Query;
import dev.parley.it.benchmark.growth.Job;
import dev.parley.it.benchmark.growth.Trial;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.List;

/** What the broker does in the background. */
final class SweepJobs {
    static final List<Job> ALL = List.of(
            new Job("timers", 200, SweepJobs::timers),
            new Job("delayed", 200, SweepJobs::delayed),
            new Job("expired", 300, SweepJobs::expired),
            new Job("not-yet-due", 1000, SweepJobs::notYetDue),
            new Job("transmission", 300, SweepJobs::transmission),
            new Job("drop", 300, SweepJobs::drop));

    private static final Duration HOUR = Duration.ofHours(1);

    private SweepJobs() {}

    private static void timers(Trial trial) throws Exception {
        Backlogs.define(trial);
        trial.linear("Setting timers, and receiving their messages", () -> {
            setTimers(trial, Duration.ofSeconds(1));
            Backlogs.drainDialogs(trial, FROM, trial.size(), MessageKind.TIMER);
        });
    }

    private static void delayed(Trial trial) throws Exception {
        trial.linear("Sending and receiving delayed messages", () -> {
            Backlogs.plain(trial, TO, trial.size(), (producer, number) -> producer.setDeliveryDelay(100));
            Backlogs.drainPlain(trial, TO, trial.size());
        });
    }

    private static void expired(Trial trial) throws Exception {
        trial.linear("Sending messages that expire, and receiving one behind them", () -> {
            Backlogs.plain(trial, TO, trial.size(), (producer, number) -> producer.setTimeToLive(1));
            Backlogs.plain(trial, TO, 1, (producer, number) -> producer.setJMSCorrelationID("last"));
            Thread.sleep(2);
            JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
            Message first = context.createConsumer(context.createQueue(TO)).receive(Checks.PATIENCE.toMillis());
            Checks.same("The first message", "last", first.getJMSCorrelationID());
            awaitEmpty(trial.parley().views().queue(TO));
        });
    }

    private static void notYetDue(Trial trial) throws Exception {
        Backlogs.define(trial);
        setTimers(trial, HOUR);
        Backlogs.plain(trial, TO, trial.size(), (producer, number) -> producer.setDeliveryDelay(HOUR.toMillis()));
        try (BrokerSession session = trial.parley().createSession()) {
            trial.flatSteps(
                    "A new dialog's message beside timers and delayed messages",
                    number -> BacklogJobs.passOnNewDialog(session));
        }
    }

    private static void transmission(Trial trial) throws Exception {
        Backlogs.define(trial);
        trial.parley().execute("ALTER QUEUE Target WITH STATUS = OFF");
        trial.linear("Sending to a disabled queue", () -> Backlogs.dialogs(trial, FROM, TO, trial.size()));
        trial.linear("Delivering those messages once it is enabled", () -> {
            trial.parley().execute("ALTER QUEUE Target WITH STATUS = ON");
            awaitEmpty(trial.parley().views().transmissionQueue());
        });
        Backlogs.checkDepth(trial, TO, trial.size());
    }

    private static void drop(Trial trial) throws Exception {
        OperatorJobs.fill(trial);
        trial.parley().execute(Backlogs.service("Few"));
        int few = 20;
        Backlogs.dialogs(trial, FROM, "Few", few);
        trial.flat("Dropping a service and its queue beside others' dialogs and messages", () -> {
            trial.parley().execute("DROP SERVICE Few; DROP QUEUE Few");
            Backlogs.drainDialogs(trial, FROM, few, MessageKind.ERROR);
            trial.awaitRest();
        });
        trial.linear("Dropping services with many dialogs and messages", () -> {
            trial.parley().execute("DROP SERVICE Target; DROP SERVICE Other");
            trial.awaitRest();
        });
        Backlogs.checkDepth(trial, FROM, trial.size());
        Checks.count(
                "groups",
                trial.size() + few,
                trial.parley().views().groups().stream().count());
    }

    private static void setTimers(Trial trial, Duration timeout) {
        Backlogs.inBatches(
                trial,
                trial.size(),
                session -> session.dialog().from(FROM).to(TO).begin().setTimer(timeout));
    }

    private static void awaitEmpty(Query<?> view) throws InterruptedException {
        Checks.await("an empty queue", () -> view.page(1).rows().isEmpty());
    }
}
