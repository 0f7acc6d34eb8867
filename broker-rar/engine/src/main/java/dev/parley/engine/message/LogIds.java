package dev.parley.engine.message;

import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** The ids of a message that a listener has, for the logging context of its thread. */
public record LogIds(UUID handle, UUID group, UUID conversation) {

    private static final List<String> KEYS = List.of("parley.handle", "parley.group", "parley.conversation");

    /** Closing it restores the thread's previous logging context. */
    public interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    public static LogIds of(Received received) {
        return new LogIds(
                received.dialog().handle(), received.group(), received.dialog().conversation());
    }

    /** Puts the ids into this thread's logging context. The same thread must close the result. */
    public Scope open() {
        List<@Nullable String> before = Arrays.asList(MDC.get(KEYS.get(0)), MDC.get(KEYS.get(1)), MDC.get(KEYS.get(2)));
        show();
        return () -> set(before);
    }

    /** Replaces the ids in a scope that is already open. */
    public void show() {
        set(List.of(handle.toString(), group.toString(), conversation.toString()));
    }

    private static void set(List<? extends @Nullable String> values) {
        for (int i = 0; i < KEYS.size(); i++) {
            String value = values.get(i);
            if (value == null) {
                MDC.remove(KEYS.get(i));
            } else {
                MDC.put(KEYS.get(i), value);
            }
        }
    }
}
