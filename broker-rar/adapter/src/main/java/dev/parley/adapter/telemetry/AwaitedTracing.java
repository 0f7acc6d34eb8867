package dev.parley.adapter.telemetry;

import dev.parley.engine.trace.TraceContext;
import dev.parley.engine.trace.TraceSpan;
import dev.parley.engine.trace.TracedDestination;
import dev.parley.engine.trace.TracedMessage;
import dev.parley.engine.trace.Tracing;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A tracing that is still starting. A span waits for it until a deadline. After that nothing is recorded until it is
 * there. Thread-safe.
 */
final class AwaitedTracing implements Tracing {
    private final Future<Tracing> starting;
    private final long deadline;

    AwaitedTracing(Future<Tracing> starting, Duration patience) {
        this.starting = starting;
        deadline = System.nanoTime() + patience.toNanos();
    }

    @Override
    public Optional<TraceContext> current() {
        return await().current();
    }

    @Override
    public TraceSpan send(TracedDestination to, TracedMessage message) {
        return await().send(to, message);
    }

    @Override
    public TraceSpan process(TracedDestination from, List<TracedMessage> messages) {
        return await().process(from, messages);
    }

    @Override
    public void received(TracedDestination from, List<TracedMessage> messages, long startedAt) {
        await().received(from, messages, startedAt);
    }

    private Tracing await() {
        try {
            return starting.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Tracing.OFF;
        } catch (ExecutionException | TimeoutException notThere) {
            return Tracing.OFF;
        }
    }
}
