package dev.parley.engine.inspect;

import dev.parley.DialogState;
import dev.parley.engine.admission.QuotaUse;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.model.DiskSpace;
import dev.parley.engine.model.Removal;
import dev.parley.engine.monitor.ClientFigures;
import dev.parley.engine.node.Activity;
import dev.parley.engine.sql.WaitingRequests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A broker's figures at one moment. They cover all nodes unless they say otherwise.
 *
 * @param queues in order of name
 * @param transmission the messages that could not be delivered yet, or that another broker has yet to acknowledge
 * @param endpoints how many sides of dialogs are in each state; every state has an entry
 * @param removals how many messages have ever been set aside, or destroyed for each reason; every one has an entry
 * @param lockWaits on this node, since it started
 * @param branchesInDoubt the prepared branches whose process has gone, or whose outcome is overdue
 * @param requests what waits to become messages, by the name of its source, in order
 * @param disk empty if the store cannot see its disk
 * @param clients those of this node; empty while its AMQP port is off
 */
public record MetricsSnapshot(
        Instant takenAt,
        List<QueueFigures> queues,
        Backlog transmission,
        Map<DialogState, Long> endpoints,
        Map<Removal, Long> removals,
        Activity.LockWaits lockWaits,
        int branchesInDoubt,
        Map<String, WaitingRequests> requests,
        Optional<DiskSpace> disk,
        Optional<ClientFigures> clients) {

    /** Messages that wait. If there are none, the age is zero. */
    public record Backlog(long depth, Duration oldestAge, QuotaUse use) {}

    /**
     * One queue. Temporary queues and subscriptions to topics are together in {@code sys.mailboxes}.
     *
     * @param name with its schema
     * @param depth the messages that wait, those of locked and parked groups included
     * @param oldestAge zero if it is empty
     * @param delayed the messages whose delivery time has not come, which are not in the depth
     * @param arrivals the messages that have ever entered it
     * @param receipts the messages that this node has received and committed since it started
     * @param rollbacks this node's transactions that received from it and rolled back, since it started
     */
    public record QueueFigures(
            String name,
            boolean enabled,
            long depth,
            Duration oldestAge,
            long delayed,
            long arrivals,
            long receipts,
            long rollbacks,
            QuotaUse use) {

        /** The messages that have ever left it: received on any node, set aside or destroyed. */
        public long departures() {
            return arrivals - depth;
        }
    }

    /** Finds a queue by its name, written as in a statement. */
    public Optional<QueueFigures> queue(String name) {
        String wanted = QualifiedName.parse(name).toString();
        return queues.stream()
                .filter(queue -> queue.name().equalsIgnoreCase(wanted))
                .findFirst();
    }
}
