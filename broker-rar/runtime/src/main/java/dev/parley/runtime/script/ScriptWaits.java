package dev.parley.runtime.script;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.runtime.session.QueueWaiter;
import dev.parley.tsql.session.SessionWaiter;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Lets a script's WAITFOR block its own thread. */
public record ScriptWaits(QueueWaiter waiter) implements SessionWaiter {

    @Override
    public boolean until(QualifiedName queue, Duration timeout, BooleanSupplier attempt) {
        return waiter.until(queue, timeout, attempt::getAsBoolean, done -> done);
    }

    @Override
    public void pause(Duration length) {
        try {
            TimeUnit.NANOSECONDS.sleep(length.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BrokerException(BrokerException.CLOSED, "The WAITFOR was interrupted.", e);
        }
    }
}
