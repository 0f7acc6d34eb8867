package dev.parley.engine.undo;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How to take back each change that one transaction has made in memory. It records nothing while the transaction has
 * no savepoint. For one thread at a time.
 */
public final class UndoLog {

    private final List<Runnable> entries = new ArrayList<>(0);
    private boolean recording;

    /** Starts recording, and returns a position for {@link #rollBackTo}. */
    public int mark() {
        recording = true;
        return entries.size();
    }

    public boolean isRecording() {
        return recording;
    }

    /** Takes back the changes since a mark, the latest first. */
    public void rollBackTo(int mark) {
        recording = false;
        while (entries.size() > mark) {
            entries.remove(entries.size() - 1).run();
        }
        recording = true;
    }

    /** Forgets all marks, and stops recording. */
    public void clear() {
        entries.clear();
        recording = false;
    }

    public void onRollback(Runnable undo) {
        if (recording) {
            entries.add(undo);
        }
    }

    public <K, V> void put(Map<K, V> map, K key, V value) {
        V old = map.put(key, value);
        onRollback(() -> map.compute(key, (same, current) -> old));
    }

    public <T> void append(List<T> list, T element) {
        list.add(element);
        onRollback(() -> list.remove(list.size() - 1));
    }

    public <T> void add(Set<T> set, T element) {
        if (set.add(element)) {
            onRollback(() -> set.remove(element));
        }
    }

    public <T> void remove(Set<T> set, T element) {
        if (set.remove(element)) {
            onRollback(() -> set.add(element));
        }
    }
}
