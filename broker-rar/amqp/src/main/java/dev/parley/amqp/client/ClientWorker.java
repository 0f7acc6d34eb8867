package dev.parley.amqp.client;

import dev.parley.engine.poison.HeapReserve;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** Runs one connection's commands in order, and its client's work after them, on one borrowed thread at a time. Thread-safe. */
public final class ClientWorker {
    /** The most commands before the client's work has its turn. */
    private static final int TURN = 1_000;

    private final Executor threads;
    private final BiConsumer<Duration, Runnable> timer;
    private final Consumer<Throwable> failed;
    private final Queue<Runnable> commands = new ConcurrentLinkedQueue<>();

    /** Above zero while a round runs or waits for a thread. */
    private final AtomicInteger wakes = new AtomicInteger();

    private record Timer(long at) {}

    /** The timer that goes off first; null if none is set. */
    private final AtomicReference<@Nullable Timer> earliest = new AtomicReference<>();

    private @Nullable Client client;

    /** {@code failed} is told what a command or the client's work has thrown, and must close the connection. */
    public ClientWorker(Executor threads, BiConsumer<Duration, Runnable> timer, Consumer<Throwable> failed) {
        this.threads = threads;
        this.timer = timer;
        this.failed = failed;
    }

    /** The commands before this one must not need a client. */
    public void start(Supplier<Client> opening) {
        add(() -> client = opening.get());
    }

    /** A command after {@link #stop} is dropped. */
    public void submit(Consumer<Client> command) {
        add(() -> Optional.ofNullable(client).ifPresent(command));
    }

    /** Closes the client after the earlier commands. Then {@code done} gets what the client must be told, if anything. */
    public void stop(Departure how, Consumer<Optional<ErrorCondition>> done) {
        add(() -> {
            Optional<ErrorCondition> refusal = Optional.empty();
            try {
                refusal = closeClient(how);
            } finally {
                done.accept(refusal);
            }
        });
    }

    public void wake() {
        if (wakes.getAndIncrement() == 0) {
            threads.execute(this::round);
        }
    }

    private void add(Runnable command) {
        commands.add(command);
        wake();
    }

    private void round() {
        int seen = wakes.get();
        try {
            for (int count = 0; count < TURN && !commands.isEmpty(); count++) {
                commands.remove().run();
            }
            wakeAfter(client == null ? Feed.NEVER : client.work());
        } catch (RuntimeException | Error e) {
            HeapReserve.releaseIfRunOut();
            failed.accept(e);
            // A later command must not take effect after one that has failed, such as a commit after a send.
            closeClient(Departure.DISMISSED);
        } finally {
            if (!commands.isEmpty()) {
                wakes.incrementAndGet();
            }
            if (wakes.addAndGet(-seen) > 0) {
                threads.execute(this::round);
            }
        }
    }

    private Optional<ErrorCondition> closeClient(Departure how) {
        Client closing = client;
        client = null;
        return closing == null ? Optional.empty() : closing.close(how);
    }

    private void wakeAfter(long nanos) {
        if (nanos <= 0) {
            wakes.incrementAndGet();
            return;
        }
        Timer set = earliest.get();
        Timer next = new Timer(System.nanoTime() + nanos);
        if (nanos != Feed.NEVER && (set == null || next.at() - set.at() < 0)) {
            earliest.set(next);
            timer.accept(Duration.ofNanos(nanos), () -> {
                earliest.compareAndSet(next, null);
                wake();
            });
        }
    }
}
