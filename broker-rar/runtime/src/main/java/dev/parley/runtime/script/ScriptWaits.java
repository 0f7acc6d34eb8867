package dev.parley.runtime.script;

import dev.parley.BrokerException;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.runtime.session.QueueWait;
import dev.parley.tsql.session.SessionWaiter;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Lets a script's WAITFOR block its own thread. */
public record ScriptWaits(Engine engine) implements SessionWaiter {

    @Override
    public boolean until(QualifiedName queue, Duration patience, BooleanSupplier attempt) {
        return new QueueWait(engine, queue).until(patience, attempt::getAsBoolean, done -> done);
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
