package dev.parley.it.artemis.journal;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** What an application has seen, by subject. Each application bundles its own copy. Thread-safe. */
public final class Journal {
    private static final Map<String, List<String>> ENTRIES = new ConcurrentHashMap<>();

    private Journal() {}

    public static void add(String subject, String entry) {
        ENTRIES.computeIfAbsent(subject, unused -> new CopyOnWriteArrayList<>()).add(entry);
    }

    public static List<String> of(String subject) {
        return List.copyOf(ENTRIES.getOrDefault(subject, List.of()));
    }
}
