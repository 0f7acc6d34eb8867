package dev.parley.tsql;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.Draft;
import dev.parley.engine.catalog.QualifiedName;
import dev.parley.engine.catalog.Queue;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** CREATE QUEUE or ALTER QUEUE. An option that is not set has the empty string for its value. */
record QueueDefinition(Position at, boolean creates, Reference<QualifiedName> queue, Map<String, String> options)
        implements Definition {

    static final String ACTIVATION = "ACTIVATION STATUS";
    static final String MAX_READERS = "MAX_QUEUE_READERS";
    static final String PROCEDURE = "PROCEDURE_NAME";
    static final String EXECUTE_AS = "EXECUTE AS";
    static final Map<String, String> NO_ACTIVATION = optionsOf(Queue.Activation.UNSPECIFIED);

    private static final String STATUS = "STATUS";
    private static final String RETENTION = "RETENTION";
    private static final String POISON = "POISON_MESSAGE_HANDLING";
    private static final String ON = "ON";

    @Override
    public Subject subject() {
        return Subject.of(Kind.QUEUE, queue.name());
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.queues().find(queue.name()).map(Queue::id);
    }

    @Override
    public void execute(Draft draft) {
        if (creates) {
            draft.createQueue(queue.name());
        }
        set(draft, options);
    }

    @Override
    public Map<String, String> defaults() {
        return optionsOf(Queue.withDefaults(0, queue.name()));
    }

    @Override
    public Map<String, String> actual(Draft draft) {
        return optionsOf(queue.in(draft.queues()));
    }

    /** Scripts say STATUS = ON out of habit, and that must not resume a queue that was stopped for a reason. */
    @Override
    public Map<String, String> presumed() {
        return Map.of(STATUS, ON, ACTIVATION, ON);
    }

    @Override
    public void alter(Draft draft, String option) {
        set(
                draft,
                Map.of(
                        option,
                        requireNonNull(options.getOrDefault(option, defaults().get(option)))));
    }

    private void set(Draft draft, Map<String, String> changes) {
        Queue before = queue.in(draft.queues());
        Map<String, String> values = optionsOf(before);
        values.putAll(changes);
        values.values().removeIf(String::isEmpty);
        String readers = values.get(MAX_READERS);
        draft.alterQueue(new Queue(
                before.id(),
                before.name(),
                ON.equals(values.get(STATUS)),
                ON.equals(values.get(RETENTION)),
                before.poisonHandling().withEnabled(ON.equals(values.get(POISON))),
                new Queue.Activation(
                        ON.equals(values.get(ACTIVATION)),
                        readers == null ? null : Integer.valueOf(readers),
                        values.get(PROCEDURE),
                        values.get(EXECUTE_AS)),
                before.lastPoisoning()));
    }

    private static Map<String, String> optionsOf(Queue queue) {
        Map<String, String> values = new HashMap<>(optionsOf(queue.activation()));
        values.put(STATUS, onOff(queue.enabled()));
        values.put(RETENTION, onOff(queue.retention()));
        values.put(POISON, onOff(queue.poisonHandling().enabled()));
        return values;
    }

    private static Map<String, String> optionsOf(Queue.Activation activation) {
        return Map.of(
                ACTIVATION, onOff(activation.enabled()),
                MAX_READERS, Objects.toString(activation.maxReaders(), ""),
                PROCEDURE, Objects.toString(activation.procedure(), ""),
                EXECUTE_AS, Objects.toString(activation.executeAs(), ""));
    }

    private static String onOff(boolean on) {
        return on ? ON : "OFF";
    }
}
