package dev.parley.jms.routing;

import dev.parley.engine.node.Signals;
import dev.parley.engine.transaction.Statements;
import dev.parley.jms.message.ReceiveContext;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's source while the consumer waits, and what to subscribe to the broker's signals for that time. Once it has
 * found nothing, it leaves the store alone until a signal comes.
 */
public final class WatchedSource implements Signals.Listener {

    /** The store is asked at least this often, as another node's signal can be lost. */
    private static final long LONGEST_QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final MessageSource source;
    private final Runnable wake;
    private final LongSupplier nanoTime;
    private volatile boolean signalled;
    private long quietUntil;

    /** {@code wake} is run for each signal, and must not block. */
    public WatchedSource(MessageSource source, Runnable wake) {
        this(source, wake, System::nanoTime);
    }

    WatchedSource(MessageSource source, Runnable wake, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        quietUntil = nanoTime.getAsLong();
        this.source = source;
        this.wake = wake;
    }

    /** Whether it has found nothing, and has had no reason since to look again. */
    public boolean isQuiet() {
        return quietNanos() > 0;
    }

    /** For how much longer it is quiet, unless a signal comes. */
    public long quietNanos() {
        return signalled ? 0 : Math.max(0, quietUntil - nanoTime.getAsLong());
    }

    /** For one thread at a time. */
    public Optional<MessageSource.Taken> take(Statements statements, ReceiveContext receiveContext) {
        if (isQuiet()) {
            return Optional.empty();
        }
        signalled = false;
        quietUntil = nanoTime.getAsLong();
        Optional<MessageSource.Taken> message = source.take(statements, receiveContext);
        if (message.isEmpty() && !statements.needsPolling()) {
            quietUntil = nanoTime.getAsLong() + LONGEST_QUIET_NANOS;
        }
        return message;
    }

    @Override
    public @Nullable Set<Integer> services() {
        return source.services();
    }

    @Override
    public void arrived(int service) {
        changed();
    }

    @Override
    public void stillWaiting(int service) {
        // They are messages that this consumer has refused, or that others hold.
    }

    @Override
    public void changed() {
        signalled = true;
        wake.run();
    }
}
