package dev.parley.tsql.session;

import dev.parley.engine.catalog.name.QualifiedName;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Blocks a session for WAITFOR. The host provides it, since the engine never blocks a thread to wait for messages. */
public interface SessionWaiter {

    /** Repeats an attempt on a queue until it succeeds or the time is up, and says which it was. */
    boolean until(QualifiedName queue, Duration patience, BooleanSupplier attempt);

    void pause(Duration length);
}
