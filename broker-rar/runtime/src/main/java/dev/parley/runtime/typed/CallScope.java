package dev.parley.runtime.typed;

/** What a container has to do around one call of a handler. It is opened just before the call, and closed just after. */
public interface CallScope extends AutoCloseable {
    CallScope NONE = () -> {};

    @Override
    void close();
}
