package dev.parley.engine.node;

import java.time.InstantSource;

/** The broker's clock, corrected so that it never goes back, for measuring pauses. Thread-safe. */
public final class MonotonicClock {

    private final InstantSource wall;
    private long lastRead = Long.MIN_VALUE;
    private long stepped;

    /** Where the wall clock stood before its latest step back, and how far that went. */
    private long steppedFrom = Long.MIN_VALUE;

    private long lastStep;

    public MonotonicClock(InstantSource wall) {
        this.wall = wall;
    }

    /** The clock for times that are stored. */
    public InstantSource wall() {
        return wall;
    }

    public synchronized long millis() {
        long now = wall.millis();
        if (now < lastRead) {
            steppedFrom = lastRead;
            lastStep = lastRead - now;
            stepped += lastStep;
        }
        lastRead = now;
        return now + stepped;
    }

    /**
     * The milliseconds since a stored reading of the wall clock. If the reading may date from before the last step
     * back, that step is added.
     */
    public synchronized long since(long storedTime) {
        millis();
        return lastRead - storedTime + (storedTime <= steppedFrom ? lastStep : 0);
    }
}
