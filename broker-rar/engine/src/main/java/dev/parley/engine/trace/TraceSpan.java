package dev.parley.engine.trace;

import dev.parley.BrokerException;
import java.util.Optional;

/** A span that has started. For one thread. */
public interface TraceSpan extends AutoCloseable {
    TraceSpan NONE = new TraceSpan() {
        @Override
        public Optional<TraceContext> context() {
            return Optional.empty();
        }

        @Override
        public void fail(String errorType) {}

        @Override
        public void fail(Throwable failure) {}

        @Override
        public void close() {}
    };

    /** Empty if the span belongs to no trace. */
    Optional<TraceContext> context();

    void fail(String errorType);

    /** Records only the class or the error number, since an exception's message can quote a body. */
    default void fail(Throwable failure) {
        fail(
                failure instanceof BrokerException refusal
                        ? String.valueOf(refusal.errorNumber())
                        : failure.getClass().getName());
    }

    @Override
    void close();
}
