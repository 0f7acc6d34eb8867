package dev.parley.jms.client;

import jakarta.jms.CompletionListener;
import jakarta.jms.IllegalStateException;
import jakarta.jms.Message;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls one session's completion listeners in the order of sending, on a thread that ends when it is idle. */
final class CompletionNotifier {
    private static final Logger LOG = LoggerFactory.getLogger(CompletionNotifier.class);
    private static final long IDLE_SECONDS = 1;

    private @Nullable ExecutorService executor;
    private CompletableFuture<?> last = CompletableFuture.completedFuture(true);
    private volatile @Nullable Thread calling;

    synchronized void announce(CompletionListener listener, Message message) {
        if (executor == null) {
            executor =
                    new ThreadPoolExecutor(0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                        Thread thread = new Thread(task, "parley-jms-completion");
                        thread.setDaemon(true);
                        return thread;
                    });
        }
        last = CompletableFuture.runAsync(() -> call(listener, message), executor);
    }

    /** Refuses a call from a completion listener that would wait for that same listener to return. */
    void requireOtherThread(String call) throws IllegalStateException {
        if (Thread.currentThread().equals(calling)) {
            throw new IllegalStateException("A CompletionListener cannot call " + call
                    + " on its own producer, session or connection. Do it from another thread.");
        }
    }

    void awaitAll(String call) throws IllegalStateException {
        requireOtherThread(call);
        latest().join();
    }

    private synchronized CompletableFuture<?> latest() {
        return last;
    }

    private void call(CompletionListener listener, Message message) {
        calling = Thread.currentThread();
        try {
            listener.onCompletion(message);
        } catch (RuntimeException | Error e) {
            LOG.warn("The completion listener failed on {}, which has been sent.", message, e);
        } finally {
            calling = null;
        }
    }
}
