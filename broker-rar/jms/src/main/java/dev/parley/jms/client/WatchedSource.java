package dev.parley.jms.client;

import dev.parley.engine.node.Signals;
import dev.parley.engine.transaction.Statements;
import dev.parley.jms.message.ReceiveContext;
import dev.parley.jms.routing.MessageSource;
import jakarta.jms.Message;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's source while the consumer waits, and what to subscribe to the broker's signals for that time. Once it has
 * found nothing, it leaves the store alone until a signal comes.
 */
final class WatchedSource implements Signals.Listener {

    /** The store is asked at least this often, as another node's signal can be lost. */
    private static final long LONGEST_QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final MessageSource source;
    private final ArrivalSignal signal;
    private final LongSupplier nanoTime;
    private volatile boolean signalled;
    private long quietUntil;

    WatchedSource(MessageSource source, ArrivalSignal signal) {
        this(source, signal, System::nanoTime);
    }

    WatchedSource(MessageSource source, ArrivalSignal signal, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        quietUntil = nanoTime.getAsLong();
        this.source = source;
        this.signal = signal;
    }

    /** Whether it has found nothing, and has had no reason since to look again. */
    boolean isQuiet() {
        return !signalled && nanoTime.getAsLong() - quietUntil < 0;
    }

    /** For one thread at a time. */
    Optional<Message> take(Statements statements, ReceiveContext receiveContext) {
        if (isQuiet()) {
            return Optional.empty();
        }
        signalled = false;
        quietUntil = nanoTime.getAsLong();
        Optional<Message> message = source.take(statements, receiveContext);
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
        signal.wake();
    }
}
