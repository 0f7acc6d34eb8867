package dev.parley.engine.catalog;

import org.jspecify.annotations.Nullable;

/** A queue and its options. */
public record Queue(
        int id, QualifiedName name, boolean enabled, boolean retention, boolean poisonHandling, Activation activation) {

    /**
     * The ACTIVATION clause. Procedure and user are only recorded.
     *
     * @param enabled whether listeners are served
     * @param maxReaders MAX_QUEUE_READERS, over all listeners and nodes; null for no limit
     */
    public record Activation(
            boolean enabled,
            @Nullable Integer maxReaders,
            @Nullable String procedure,
            @Nullable String executeAs) {

        /** A queue with no ACTIVATION clause serves its listeners. */
        public static final Activation UNSPECIFIED = new Activation(true, null, null, null);
    }

    /** A queue created with no options. */
    public static Queue withDefaults(int id, QualifiedName name) {
        return new Queue(id, name, true, false, true, Activation.UNSPECIFIED);
    }

    public Queue withEnabled(boolean status) {
        return new Queue(id, name, status, retention, poisonHandling, activation);
    }
}
