package dev.parley.transport;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A network's threads. One event loop serves every socket. Work that can block runs in pools that shrink when idle. */
public final class NetworkThreads {

    private static final Logger LOG = LoggerFactory.getLogger(NetworkThreads.class);
    private static final int STOP_SECONDS = 5;

    private final Queue<Thread> started = new ConcurrentLinkedQueue<>();

    /**
     * A single loop and not a group, because stopping a group starts a thread that Netty shares and that outlives it.
     */
    private final EventLoop loop;

    private final ExecutorService lookups;
    private final ExecutorService handshakes;
    private final ExecutorService workers;

    NetworkThreads() {
        this("parley-network");
    }

    public NetworkThreads(String name) {
        loop = new SingleThreadIoEventLoop(null, named(name), NioIoHandler.newFactory());
        lookups = pool(name + "-lookup", 4);
        handshakes = pool(name + "-handshake", 1);
        workers = pool(name + "-worker", 4);
    }

    public EventLoop loop() {
        return loop;
    }

    Executor lookups() {
        return lookups;
    }

    public Executor handshakes() {
        return handshakes;
    }

    public Executor workers() {
        return workers;
    }

    /**
     * Runs an operation on the event loop, and waits for it. On the caller's thread, Netty would leave a thread-local
     * that keeps an undeployed adapter's classes alive.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Both futures are waited for.
    public ChannelFuture await(Callable<ChannelFuture> operation) {
        return loop.submit(operation).syncUninterruptibly().getNow().awaitUninterruptibly();
    }

    /** Runs a task on the loop, unless that has stopped and taken every connection with it. */
    public void onLoop(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException e) {
            LOG.trace("The network is closed.", e);
        }
    }

    public Future<?> after(Duration delay, Runnable task) {
        return loop.schedule(task, delay.toNanos(), NANOSECONDS);
    }

    /** Runs a last task on the loop, and waits for every thread to end. */
    @SuppressWarnings("FutureReturnValueIgnored") // The thread itself is waited for.
    public void stopAfter(Runnable lastTask) {
        // Run the task first, because a loop that is shutting down closes its sockets before it runs its tasks.
        loop.submit(lastTask).awaitUninterruptibly(STOP_SECONDS, SECONDS);
        loop.shutdownGracefully(0, STOP_SECONDS, SECONDS);
        lookups.shutdownNow();
        handshakes.shutdownNow();
        workers.shutdownNow();
        long deadline = System.nanoTime() + SECONDS.toNanos(STOP_SECONDS);
        try {
            for (Thread thread : started) {
                NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private ExecutorService pool(String name, int size) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size,
                size,
                30,
                SECONDS,
                new LinkedBlockingQueue<>(),
                named(name),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private ThreadFactory named(String name) {
        return work -> {
            Thread thread = new FastThreadLocalThread(work, name);
            thread.setDaemon(true);
            // Otherwise the thread would keep the class loader of whichever application caused it to start.
            thread.setContextClassLoader(NetworkThreads.class.getClassLoader());
            started.removeIf(old -> old.getState() == Thread.State.TERMINATED);
            started.add(thread);
            return thread;
        };
    }
}
