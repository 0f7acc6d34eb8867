package dev.parley.runtime.broker;

import dev.parley.engine.Engine;
import dev.parley.engine.node.Signals;
import dev.parley.engine.remote.RemoteMessaging;
import dev.parley.runtime.xa.Branches;
import java.util.concurrent.Executor;

/** The broker's background work: one task sweeps and times out branches, and one deals with other brokers. */
final class BackgroundWork implements Signals.Listener {
    /** Bounds how late a timer fires, and how long a missed signal goes unnoticed. */
    private static final long PAUSE_MILLIS = 200;

    private static final long LOCK_PAUSE_MILLIS = 5;

    private final Engine engine;
    private final Branches branches;
    private final RemoteMessaging remote;
    private final BackgroundTask sweepTask = new BackgroundTask("background work", this::sweep);
    private final BackgroundTask remoteTask = new BackgroundTask("exchange with other brokers", this::stepRemote);

    BackgroundWork(Engine engine, Branches branches, RemoteMessaging remote) {
        this.engine = engine;
        this.branches = branches;
        this.remote = remote;
    }

    void start(Executor threads, boolean withRemote) {
        engine.signals().subscribe(this);
        remote.start(remoteTask::wake);
        threads.execute(sweepTask);
        if (withRemote) {
            threads.execute(remoteTask);
        }
    }

    @Override
    public void arrived(int service) {
        // Readers see to messages.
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
        engine.mailboxes().releaseAll();
    }

    private long sweep() {
        branches.timeOut();
        boolean more;
        try {
            branches.finishDelayed();
        } finally {
            more = engine.sweeper().sweep();
        }
        return more ? 0 : PAUSE_MILLIS;
    }

    private long stepRemote() {
        return switch (remote.step()) {
            case NOW -> 0;
            case SOON -> LOCK_PAUSE_MILLIS;
            case WHEN_WOKEN ->
                Math.min(PAUSE_MILLIS, Math.max(1, engine.limits().transport().retryDelay() / 4));
        };
    }
}
