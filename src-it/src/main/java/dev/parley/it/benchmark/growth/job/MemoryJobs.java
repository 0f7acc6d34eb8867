package dev.parley.it.benchmark.growth.job;

import static dev.parley.it.benchmark.growth.job.Backlogs.FROM;
import static dev.parley.it.benchmark.growth.job.Backlogs.TO;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.it.benchmark.growth.Job;
import dev.parley.it.benchmark.growth.Trial;
import dev.parley.runtime.Parley;
import jakarta.jms.JMSContext;
import jakarta.jms.Topic;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Work on bodies that together exceed the heap at the larger size. */
final class MemoryJobs {
    static final List<Job> ALL = List.of(
            new Job("fan-out", 10, MemoryJobs::fanOut),
            new Job("large-readers", 3200, MemoryJobs::readers),
            new Job("large-queries", 150, MemoryJobs::queries));

    private static final int READERS = 8;

    private MemoryJobs() {}

    private static void fanOut(Trial trial) throws Exception {
        JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
        Topic topic = context.createTopic("news");
        for (int number = 0; number < trial.size(); number++) {
            context.createSharedDurableConsumer(topic, "s" + number).close();
        }
        byte[] body = Backlogs.body(3 << 20);
        trial.linear(
                "One body of 3 MiB to many subscriptions",
                () -> context.createProducer().send(topic, body));
        for (int number : List.of(0, trial.size() - 1)) {
            byte[] received = context.createSharedDurableConsumer(topic, "s" + number)
                    .receiveBody(byte[].class, Checks.PATIENCE.toMillis());
            Checks.same("That the body is whole", true, Arrays.equals(body, received));
        }
    }

    /** The size is that of a body, in KiB. */
    private static void readers(Trial trial) throws Exception {
        Backlogs.define(trial);
        int bytes = trial.size() << 10;
        try (BrokerSession session = trial.parley().createSession()) {
            for (int number = 0; number < READERS; number++) {
                session.dialog().from(FROM).to(TO).begin().send("DEFAULT", Backlogs.body(bytes));
            }
        }
        BlockingQueue<String> deliveries = new LinkedBlockingQueue<>();
        DialogListener listener = delivery -> delivery.messages().forEach(message -> {
            byte[] body = message.body();
            try {
                // The listener works for a while, so that the readers overlap.
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
                deliveries.add(body.length + " bytes at attempt " + message.attempt());
            } finally {
                Reference.reachabilityFence(body);
            }
        });
        trial.linear("8 readers of large bodies, by KiB in a body", () -> {
            try (Parley.Listening listening =
                    trial.parley().listen(Map.of("queue", TO, "maxReaders", "" + READERS), listener)) {
                for (int number = 0; number < READERS; number++) {
                    Checks.same(
                            "A delivery",
                            bytes + " bytes at attempt 1",
                            deliveries.poll(Checks.PATIENCE.toSeconds(), TimeUnit.SECONDS));
                }
            }
        });
        Backlogs.checkDepth(trial, TO, 0);
    }

    private static void queries(Trial trial) throws Exception {
        Backlogs.define(trial);
        byte[] body = Backlogs.body(200_000);
        try (BrokerSession session = trial.parley().createSession()) {
            Dialog dialog = session.dialog().from(FROM).to(TO).begin();
            IntStream.range(0, trial.size()).forEach(number -> dialog.send("DEFAULT", body));
        }
        trial.linear(
                "`TOP (1)` with `ORDER BY` over bodies of 200 KB",
                () -> Checks.contains(
                        CommandLine.script(trial, """
                        DECLARE @number BIGINT, @body VARBINARY(MAX);
                        SELECT TOP (1) @number = message_sequence_number, @body = message_body FROM Target
                        ORDER BY message_sequence_number DESC;
                        PRINT CONCAT('number ', @number, ' has ', DATALENGTH(@body));
                        """), "number " + (trial.size() - 1) + " has " + body.length));
        trial.linear(
                "Browsing bodies of 200 KB",
                () -> Checks.count("messages", trial.size(), OperatorJobs.browse(trial, TO, Integer.MAX_VALUE)));
        trial.linear(
                "A view of bodies of 200 KB",
                () -> Checks.count(
                        "bytes",
                        (long) trial.size() * body.length,
                        trial.parley().views().queue(TO).stream()
                                .mapToLong(message -> message.body().length)
                                .sum()));
    }
}
