package dev.parley.it.benchmark.growth.job;

import static dev.parley.it.benchmark.growth.job.Backlogs.OTHER;
import static dev.parley.it.benchmark.growth.job.Backlogs.TO;

import dev.parley.it.benchmark.growth.Job;
import dev.parley.it.benchmark.growth.StoreKind;
import dev.parley.it.benchmark.growth.Trial;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** The sizes of the embedded store's files. PostgreSQL's own settings and vacuum decide those of its files. */
final class DiskJobs {
    static final List<Job> ALL = List.of(
            new Job("log-size", 200, DiskJobs::log).onlyOn(StoreKind.EMBEDDED),
            new Job("file-size", 200, DiskJobs::file).onlyOn(StoreKind.EMBEDDED));

    private static final int BODY_BYTES = 100_000;
    private static final int BATCH = 10;
    private static final int NEARLY_EMPTY_MIB = 6;

    private DiskJobs() {}

    private static void log(Trial trial) throws Exception {
        Backlogs.plain(trial, OTHER, 2000);
        for (int number = 0; number < 4; number++) {
            JMSContext waiting = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
            waiting.createConsumer(waiting.createQueue(OTHER), "region = " + number)
                    .setMessageListener(message -> {});
        }
        AtomicBoolean done = new AtomicBoolean();
        FutureTask<Void> reader = new FutureTask<>(
                () -> {
                    while (!done.get()) {
                        Backlogs.checkDepth(trial, OTHER, 2000);
                    }
                },
                null);
        new Thread(reader, "view-reader").start();
        JMSContext context = trial.jms(JMSContext.SESSION_TRANSACTED);
        try {
            trial.flatAmount("The largest log while bodies of 100 KB pass, under selectors and a view", "MiB", () -> {
                double most = 0;
                for (int passed = 0; passed < trial.size(); passed += BATCH) {
                    send(context);
                    receive(context);
                    most = Math.max(most, mebibytes(trial, "parley.db-wal"));
                }
                return most;
            });
        } finally {
            done.set(true);
        }
        reader.get();
    }

    private static void file(Trial trial) throws Exception {
        JMSContext context = trial.jms(JMSContext.SESSION_TRANSACTED);
        IntStream.range(0, trial.size() / BATCH).forEach(batch -> send(context));
        trial.flatAmount("The store's files after a backlog of 100 KB bodies has drained", "MiB", () -> {
            IntStream.range(0, trial.size() / BATCH).forEach(batch -> receive(context));
            return settledSize(trial);
        });
    }

    /** The store shrinks in steps, with up to ten seconds between them, until only its reserve is left. */
    private static double settledSize(Trial trial) throws IOException, InterruptedException {
        double size = Double.MAX_VALUE;
        long shrunkAt = System.nanoTime();
        while (size > NEARLY_EMPTY_MIB && System.nanoTime() - shrunkAt < TimeUnit.SECONDS.toNanos(25)) {
            Thread.sleep(250);
            double before = size;
            size = mebibytes(trial, "parley.db") + mebibytes(trial, "parley.db-wal");
            shrunkAt = size < before ? System.nanoTime() : shrunkAt;
        }
        return size;
    }

    private static void send(JMSContext context) {
        byte[] body = Backlogs.body(BODY_BYTES);
        IntStream.range(0, BATCH).forEach(number -> context.createProducer().send(context.createQueue(TO), body));
        context.commit();
    }

    private static void receive(JMSContext context) {
        try (JMSConsumer consumer = context.createConsumer(context.createQueue(TO))) {
            for (int number = 0; number < BATCH; number++) {
                Checks.count(
                        "bytes", BODY_BYTES, consumer.receiveBody(byte[].class, Checks.PATIENCE.toMillis()).length);
            }
            context.commit();
        }
    }

    private static double mebibytes(Trial trial, String file) throws IOException {
        return Files.size(trial.file("store").resolve(file)) / (double) (1 << 20);
    }
}
