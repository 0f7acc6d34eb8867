package dev.parley.it.benchmark.app;

import java.time.Duration;
import java.util.List;

/** Feeds a listener and collects its replies. Neither is timed. */
public interface Traffic {
    /** Commits so many persistent requests to each group, with the groups taking turns. */
    void load(int perGroup);

    /** Consumes some replies, waiting up to {@code wait} for the first, and returns their bodies. */
    List<byte[]> replies(Duration wait);

    /** Clears up after the last reply. */
    default void finish() {}
}
