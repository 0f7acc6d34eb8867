package dev.parley.engine.node;

import dev.parley.engine.sql.WaitingRequests;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The places where requests wait for this node, as the metrics and the diagnosis see them. Thread-safe. */
public final class RequestSources {

    /** The name of the store's own SQL functions. */
    public static final String SQL = "sql";

    private final Map<String, Supplier<WaitingRequests>> sources = new ConcurrentHashMap<>();

    /**
     * Shows a source until the result is run.
     *
     * @param name the label of its metrics
     * @param waiting is called for each reading of the metrics, so it must be cheap and must not wait for another
     *     database. If it throws, the reading fails
     */
    public Runnable add(String name, Supplier<WaitingRequests> waiting) {
        if (sources.putIfAbsent(name, waiting) != null) {
            throw new IllegalArgumentException("There is a source of requests named '" + name + "' already.");
        }
        return () -> sources.remove(name, waiting);
    }

    /** What waits in each source, in order of name. */
    public Map<String, WaitingRequests> waiting() {
        Map<String, WaitingRequests> figures = new TreeMap<>();
        sources.forEach((name, source) -> figures.put(name, source.get()));
        return Collections.unmodifiableMap(figures);
    }
}
