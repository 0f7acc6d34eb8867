package dev.parley.runtime.broker;

import static org.awaitility.Awaitility.await;

import dev.parley.testing.LastingShortage;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class BackgroundTaskTest {

    @Test
    void itGoesOnAfterAHeapThatWasTooFullToLogTheFailure() {
        AtomicInteger steps = new AtomicInteger();
        BackgroundTask task = new BackgroundTask("test's work", () -> {
            if (steps.incrementAndGet() == 1) {
                throw new LastingShortage(() -> steps.get() == 1);
            }
            return 1_000;
        });
        new Thread(task).start();
        try {
            await().until(() -> steps.get() > 1);
        } finally {
            task.stop();
        }
    }
}
