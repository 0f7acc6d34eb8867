package dev.parley.it.benchmark.growth.job;

import jakarta.jms.JMSConsumer;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** How the jobs check their results. */
final class Checks {
    /** Longer than any wait of a job that works. */
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private Checks() {}

    static void same(String what, @Nullable Object expected, @Nullable Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new IllegalStateException(what + " should be " + expected + ", but is " + actual);
        }
    }

    static void count(String what, long expected, long actual) {
        same("The number of " + what, expected, actual);
    }

    static void contains(String text, String part) {
        if (!text.contains(part)) {
            throw new IllegalStateException(
                    "'" + part + "' is missing from: " + text.substring(0, Math.min(500, text.length())));
        }
    }

    static void nextText(JMSConsumer consumer, String expected) {
        same("The next message", expected, consumer.receiveBody(String.class, PATIENCE.toMillis()));
    }

    static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long end = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - end > 0) {
                throw new IllegalStateException("Waited in vain for " + what);
            }
            Thread.sleep(50);
        }
    }
}
