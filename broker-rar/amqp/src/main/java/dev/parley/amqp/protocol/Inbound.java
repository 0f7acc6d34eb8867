package dev.parley.amqp.protocol;

import dev.parley.amqp.limit.ByteBudget;
import java.util.concurrent.atomic.AtomicBoolean;

/** Counts the bytes that one connection has read and its worker has yet to answer, and says when reading must pause. */
final class Inbound {
    /** About what a command or a message takes in the heap beside its own bytes. */
    static final int OVERHEAD = 256;

    private final ByteBudget.Account account;
    private final Runnable resume;

    /** Of the messages that have begun to arrive. */
    private long partial;

    /** Of what the worker has been given. Guarded by this, as the worker lowers it. */
    private long queued;

    Inbound(ByteBudget budget, Runnable resume) {
        this.resume = resume;
        account = budget.new Account(resume);
    }

    synchronized boolean hasRoom() {
        return queued < ByteBudget.ALLOWANCE && account.mayGrow();
    }

    long partial() {
        return partial;
    }

    /** {@code bytes} is negative for a message that is complete or given up. */
    void addPartial(long bytes) {
        partial += bytes;
        account.add(bytes);
    }

    /** Returns what the worker runs when it is done with them. That does nothing a second time. */
    Runnable queue(long bytes) {
        long size = bytes + OVERHEAD;
        synchronized (this) {
            queued += size;
            account.add(size);
        }
        AtomicBoolean done = new AtomicBoolean();
        return () -> {
            if (done.getAndSet(true)) {
                return;
            }
            boolean wasFull;
            synchronized (this) {
                wasFull = queued >= ByteBudget.ALLOWANCE;
                queued -= size;
                account.add(-size);
            }
            if (wasFull) {
                resume.run();
            }
        };
    }

    void close() {
        account.close();
    }
}
