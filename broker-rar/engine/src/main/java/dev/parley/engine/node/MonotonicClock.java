package dev.parley.engine.node;

import java.time.InstantSource;

/** The broker's clock without its steps back, for measuring pauses. Thread-safe. */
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

    /** How long ago a stored reading of the wall clock was. One that may be from before a step back counts as such. */
    public synchronized long since(long storedTime) {
        millis();
        return lastRead - storedTime + (storedTime <= steppedFrom ? lastStep : 0);
    }
}
