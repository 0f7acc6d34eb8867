package dev.parley.admin.command;

import dev.parley.BrokerException;
import dev.parley.admin.socket.SocketFile;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.store.StoreInUseException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Waits for another command to release an embedded store that no broker is serving. */
final class StoreLockWait {

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration PAUSE = Duration.ofMillis(50);

    private StoreLockWait() {}

    /** Repeats the opening for as long as another command has the store. */
    static <T> T until(Supplier<T> opening, Terminal terminal) {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        for (boolean first = true; ; first = false) {
            try {
                return opening.get();
            } catch (StoreInUseException e) {
                SocketFile socket = new SocketFile(e.directory());
                if (socket.answers()) {
                    throw new BrokerException(
                            e.errorNumber(),
                            "The store %s is in use by a running broker. If that has only just started, give the command again. Otherwise stop it first."
                                    .formatted(e.directory()),
                            e);
                }
                if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                if (first) {
                    terminal.err()
                            .printf(
                                    "Another process has the store %s. Waiting for it, up to %d seconds.%n",
                                    e.directory(), TIMEOUT.toSeconds());
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
