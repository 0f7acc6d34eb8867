package dev.parley.admin.metrics;

import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.monitor.ClientFigures;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link MetricsSnapshot} and a {@link Health} in JMX's open types, which a client reads with none of Parley's classes. */
public interface BrokerMXBean {

    /** As {@link MetricsSnapshot.QueueFigures}. */
    record QueueData(
            boolean enabled,
            long depth,
            double oldestAgeSeconds,
            long delayed,
            long arrivals,
            long departures,
            long receipts,
            long rollbacks,
            long bytes) {}

    /** What waits in one source of requests. The figures are zero if it cannot be reached. */
    record RequestData(boolean reachable, long waiting, double oldestAgeSeconds) {}

    /** The failed messages that were meant for one queue. */
    record FailedData(long deadLetters, long skipped, long parked) {}

    String getHealth();

    List<String> getHealthReasons();

    Map<String, QueueData> getQueues();

    Map<String, RequestData> getRequests();

    Map<String, Long> getEndpoints();

    Map<String, Long> getRemovals();

    Map<String, FailedData> getFailedMessages();

    boolean isFailuresComplete();

    long getTransmissionDepth();

    long getTransmissionBytes();

    double getTransmissionOldestAgeSeconds();

    long getLockWaits();

    double getLockWaitSeconds();

    int getLockWaiters();

    int getBranchesInDoubt();

    /** Null while the AMQP port is off. */
    @Nullable
    ClientFigures getAmqp();
}
