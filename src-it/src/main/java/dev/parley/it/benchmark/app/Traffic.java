package dev.parley.it.benchmark.app;

import java.time.Duration;
import java.util.List;

/** Feeds a listener and collects its replies. */
public interface Traffic {
    /** A session that sends persistent requests in one local transaction after another. */
    interface Feed extends AutoCloseable {
        void send(Payload request);

        void commit();

        @Override
        void close();
    }

    Feed feed();

    /** Consumes some replies, waiting up to {@code wait} for the first, and returns their bodies. */
    List<byte[]> replies(Duration wait);

    /** Clears up after the last reply. */
    default void finish() {}
}
