package dev.parley.runtime.broker;

import dev.parley.engine.node.Signals;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.remote.RemoteMessaging;
import dev.parley.engine.subscription.Mailboxes;
import dev.parley.engine.sweep.Sweeper;
import dev.parley.runtime.xa.Branches;
import java.util.concurrent.Executor;

/** The broker's two background tasks. One sweeps and times out XA branches, and the other talks to other brokers. */
final class BackgroundWork implements Signals.Listener {
    /** Bounds how late a timer fires, and how long a missed signal goes unnoticed. */
    private static final long PAUSE_MILLIS = 200;

    private static final long LOCK_PAUSE_MILLIS = 5;

    private final Signals signals;
    private final Sweeper sweeper;
    private final Mailboxes mailboxes;
    private final Branches branches;
    private final RemoteMessaging remote;
    private final TransportSettings transport;
    private final BackgroundTask sweepTask = new BackgroundTask("background work", this::sweep);
    private final BackgroundTask remoteTask = new BackgroundTask("exchange with other brokers", this::stepRemote);

    BackgroundWork(
            Signals signals,
            Sweeper sweeper,
            Mailboxes mailboxes,
            Branches branches,
            RemoteMessaging remote,
            TransportSettings transport) {
        this.signals = signals;
        this.sweeper = sweeper;
        this.mailboxes = mailboxes;
        this.branches = branches;
        this.remote = remote;
        this.transport = transport;
    }

    void start(Executor threads, boolean withRemote) {
        signals.subscribe(this);
        remote.start(remoteTask::wake);
        threads.execute(sweepTask);
        if (withRemote) {
            threads.execute(remoteTask);
        }
    }

    @Override
    public void arrived(int service) {
        // A new message needs no sweep: the listeners' readers get the same signal.
    }

    @Override
    public void changed() {
        sweepTask.wake();
    }

    /** Waits for the steps in progress. */
    void stop() {
        remoteTask.stop();
        remote.close();
        sweepTask.stop();
        mailboxes.releaseAll();
    }

    private long sweep() {
        branches.timeOut();
        boolean more;
        try {
            branches.finishDelayed();
        } finally {
            more = sweeper.sweep();
        }
        return more ? 0 : PAUSE_MILLIS;
    }

    private long stepRemote() {
        return switch (remote.step()) {
            case NOW -> 0;
            case SOON -> LOCK_PAUSE_MILLIS;
            case WHEN_WOKEN -> Math.min(PAUSE_MILLIS, Math.max(1, transport.retryDelay() / 4));
        };
    }
}
