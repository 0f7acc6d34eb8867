package dev.parley.admin.metrics;

import static dev.parley.admin.metrics.Samples.seconds;

import dev.parley.BrokerException;
import dev.parley.admin.FailedMessage;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.inspect.NodeInspector;
import dev.parley.engine.monitor.ClientFigures;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One broker in the platform's MBean server. Thread-safe. */
final class BrokerBean implements BrokerMXBean {

    private static final Logger LOG = LoggerFactory.getLogger(BrokerBean.class);

    /** JMX clients ask for one attribute at a time, so a snapshot is reused for this long. */
    private static final long SHARED_MILLIS = 1000;

    private final NodeInspector node;
    private final Metrics metrics;
    private volatile @Nullable ObjectName name;
    private @Nullable MetricsSnapshot latest;

    /** Read when it is first asked for, and kept for as long as {@code latest}. */
    private @Nullable FailedCounts latestFailed;

    private BrokerBean(NodeInspector node, Metrics metrics) {
        this.node = node;
        this.metrics = metrics;
    }

    /** A server that refuses the bean does not keep the broker from starting. */
    static BrokerBean register(NodeInspector node, Metrics metrics) {
        BrokerBean bean = new BrokerBean(node, metrics);
        try {
            bean.name = bean.registerAs("dev.parley:type=Broker,id=" + node.brokerId());
        } catch (JMException | SecurityException e) {
            LOG.warn("The metrics of broker {} cannot be shown through JMX.", node.brokerId(), e);
        }
        return bean;
    }

    void unregister() throws JMException {
        ObjectName registered = name;
        name = null;
        if (registered != null) {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(registered);
        }
    }

    @Override
    public String getHealth() {
        return metrics.health().status().name();
    }

    @Override
    public List<String> getHealthReasons() {
        return metrics.health().reasons();
    }

    @Override
    public Map<String, QueueData> getQueues() {
        Map<String, QueueData> queues = new LinkedHashMap<>();
        for (MetricsSnapshot.QueueFigures queue : recent().queues()) {
            queues.put(
                    queue.name(),
                    new QueueData(
                            queue.enabled(),
                            queue.depth(),
                            seconds(queue.oldestAge()),
                            queue.delayed(),
                            queue.arrivals(),
                            queue.departures(),
                            queue.receipts(),
                            queue.rollbacks(),
                            queue.use().held().bytes()));
        }
        return queues;
    }

    @Override
    public Map<String, RequestData> getRequests() {
        Map<String, RequestData> sources = new LinkedHashMap<>();
        recent().requests()
                .forEach((source, waiting) -> sources.put(
                        source, new RequestData(waiting.reachable(), waiting.count(), seconds(waiting.oldest()))));
        return sources;
    }

    @Override
    public Map<String, Long> getEndpoints() {
        return byName(recent().endpoints());
    }

    @Override
    public Map<String, Long> getRemovals() {
        return byName(recent().removals());
    }

    @Override
    public Map<String, FailedData> getFailedMessages() {
        Map<String, FailedData> queues = new LinkedHashMap<>();
        recentFailed()
                .queues()
                .forEach((queue, places) -> queues.put(
                        queue,
                        new FailedData(
                                places.getOrDefault(FailedMessage.Place.DEAD_LETTER, 0L),
                                places.getOrDefault(FailedMessage.Place.SKIPPED, 0L),
                                places.getOrDefault(FailedMessage.Place.PARKED, 0L))));
        return queues;
    }

    @Override
    public boolean isFailuresComplete() {
        return recentFailed().complete();
    }

    @Override
    public long getTransmissionDepth() {
        return recent().transmission().depth();
    }

    @Override
    public long getTransmissionBytes() {
        return recent().transmission().use().held().bytes();
    }

    @Override
    public double getTransmissionOldestAgeSeconds() {
        return seconds(recent().transmission().oldestAge());
    }

    @Override
    public long getLockWaits() {
        return recent().lockWaits().count();
    }

    @Override
    public double getLockWaitSeconds() {
        return seconds(recent().lockWaits().time());
    }

    @Override
    public int getLockWaiters() {
        return recent().lockWaits().waiting();
    }

    @Override
    public int getBranchesInDoubt() {
        return recent().branchesInDoubt();
    }

    @Override
    public @Nullable ClientFigures getAmqp() {
        return recent().clients().orElse(null);
    }

    private static Map<String, Long> byName(Map<? extends Enum<?>, Long> counts) {
        Map<String, Long> named = new LinkedHashMap<>();
        counts.forEach((key, count) -> named.put(key.name(), count));
        return named;
    }

    /** Adds a node number to the name if it is taken, since several nodes of one broker may run in one JVM. */
    private ObjectName registerAs(String first) throws JMException {
        for (int number = 1; ; number++) {
            try {
                ObjectName wanted = new ObjectName(number == 1 ? first : first + ",node=" + number);
                return ManagementFactory.getPlatformMBeanServer()
                        .registerMBean(this, wanted)
                        .getObjectName();
            } catch (InstanceAlreadyExistsException e) {
                LOG.trace("Node {} of {} is registered already.", number, first, e);
            }
        }
    }

    // The exception gets no cause, because a remote JMX client lacks Parley's classes.
    @SuppressWarnings("UnusedException")
    private synchronized MetricsSnapshot recent() {
        try {
            if (latest == null || Math.abs(node.now() - latest.takenAt().toEpochMilli()) >= SHARED_MILLIS) {
                latest = metrics.snapshot();
                latestFailed = null;
            }
            return latest;
        } catch (BrokerException e) {
            throw new IllegalStateException(e.getMessage());
        }
    }

    @SuppressWarnings("UnusedException") // As for recent().
    private synchronized FailedCounts recentFailed() {
        MetricsSnapshot snapshot = recent();
        try {
            if (latestFailed == null) {
                latestFailed = metrics.failed(snapshot);
            }
            return latestFailed;
        } catch (BrokerException e) {
            throw new IllegalStateException(e.getMessage());
        }
    }
}
