package dev.parley.engine.monitor;

import dev.parley.admin.ClientInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Queue;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one remote consumer reports. One thread at a time updates it, and any may read it. */
public final class ConsumerMonitor implements AutoCloseable {
    /**
     * What a consumer reads, as in {@link ClientInfo.Consumer}.
     *
     * @param queue finds the queue that it takes from, which changes when its service is moved; any thread calls it
     */
    public record Subject(
            ClientInfo.Consumer.Kind kind,
            String address,
            @Nullable String subscription,
            @Nullable String selector,
            Function<Catalog, Optional<Queue>> queue) {}

    private record Row(
            long id,
            Kind kind,
            String address,
            Optional<String> subscription,
            Optional<String> queue,
            Optional<String> selector,
            long credit,
            int unsettled,
            long delivered)
            implements ClientInfo.Consumer {}

    private final long id;
    private final Subject subject;
    private final Runnable onClose;
    private volatile long credit;
    private volatile int unsettled;
    private volatile long delivered;

    ConsumerMonitor(long id, Subject subject, Runnable onClose) {
        this.id = id;
        this.subject = subject;
        this.onClose = onClose;
    }

    public void update(long creditLeft, int unsettledNow, long deliveredSoFar) {
        // Reading first saves the writes for each idle consumer of a busy connection.
        if (credit != creditLeft || unsettled != unsettledNow || delivered != deliveredSoFar) {
            credit = creditLeft;
            unsettled = unsettledNow;
            delivered = deliveredSoFar;
        }
    }

    @Override
    public void close() {
        onClose.run();
    }

    Subject subject() {
        return subject;
    }

    int unsettled() {
        return unsettled;
    }

    ClientInfo.Consumer row(Catalog catalog) {
        return new Row(
                id,
                subject.kind(),
                ClientMonitor.shown(subject.address()),
                Optional.ofNullable(subject.subscription()).map(ClientMonitor::shown),
                subject.queue().apply(catalog).map(queue -> queue.name().toString()),
                Optional.ofNullable(subject.selector()).map(ClientMonitor::shown),
                Math.max(0, credit),
                unsettled,
                delivered);
    }
}
