package dev.parley.engine.trace;

import java.util.List;
import java.util.Optional;

/** Records the spans of one broker. No body or exception message is passed to it. Thread-safe. */
public interface Tracing {
    Tracing OFF = new Off();

    /** Callers ask this first, so that they gather nothing for a tracing that is off. */
    default boolean isOn() {
        return true;
    }

    /** The context of the span that is current on this thread. */
    Optional<TraceContext> current();

    /**
     * Starts the span of a send. Its parent is the current span or, if there is none, the context that the message has
     * already.
     */
    TraceSpan send(TracedDestination to, TracedMessage message);

    /** Starts the span of a delivery to a listener. It is current on this thread until it is closed there. */
    TraceSpan process(TracedDestination from, List<TracedMessage> messages);

    /** Records a receive that got these messages. It began at {@code startedAt}, by {@link System#nanoTime()}. */
    void received(TracedDestination from, List<TracedMessage> messages, long startedAt);

    /** Records nothing. */
    final class Off implements Tracing {
        private Off() {}

        @Override
        public boolean isOn() {
            return false;
        }

        @Override
        public Optional<TraceContext> current() {
            return Optional.empty();
        }

        @Override
        public TraceSpan send(TracedDestination to, TracedMessage message) {
            return TraceSpan.NONE;
        }

        @Override
        public TraceSpan process(TracedDestination from, List<TracedMessage> messages) {
            return TraceSpan.NONE;
        }

        @Override
        public void received(TracedDestination from, List<TracedMessage> messages, long startedAt) {}
    }
}
