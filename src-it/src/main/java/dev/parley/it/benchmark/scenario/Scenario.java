package dev.parley.it.benchmark.scenario;

import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.util.List;
import java.util.Map;

/** One kind of work, done by both brokers in a server of its own. To add one, list it in {@code Benchmark}. */
public interface Scenario extends Sides, AutoCloseable {
    /** Sets up what the server needs before it boots, such as a database or Parley's store. */
    default void prepare(WildFly server) {}

    /** Changes the server's configuration during its first boot, before the adapter is there. */
    default void configure(Management server) {}

    /** Boots the server, and returns the journals to measure. */
    default List<Journal> start(WildFly server) {
        prepare(server);
        return TunedServers.start(server, this::configure);
    }

    /** Other work by name, which is measured afterwards in the same server, and kept out of the table. */
    default Map<String, Sides> furtherMeasures() {
        return Map.of();
    }

    /** Checks what can only be known after the last round. */
    default void checkAfterwards() {}

    /** Releases what {@link #prepare} started. */
    @Override
    default void close() {}
}
