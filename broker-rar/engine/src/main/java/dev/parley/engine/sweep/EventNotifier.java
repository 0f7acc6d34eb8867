package dev.parley.engine.sweep;

import dev.parley.DialogState;
import dev.parley.OutgoingMessage;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.DisruptiveChange;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.EventNotification.Event;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.request.Ending;
import dev.parley.engine.request.NewDialog;
import dev.parley.engine.table.NotificationStateRow;
import dev.parley.engine.table.Tables;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transactions;
import dev.parley.engine.work.RowBuffer;
import dev.parley.engine.xml.EventBody;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Sends event notifications, for the sweeper. For one thread at a time.
 *
 * <p>Each notification has a conversation group, with a row that says which dialog it uses and what it last sent. So an
 * event follows from stored state, and goes once however many nodes sweep.
 */
public final class EventNotifier {

    private final Transactions transactions;
    private final QueueMonitors monitors;
    private final InstantSource clock;

    /**
     * By notification id: the last poisoning that is known to be reported, and when this node last sent
     * QUEUE_ACTIVATION.
     */
    private final Map<Integer, Integer> reported = new HashMap<>();

    private final Map<Integer, Long> activated = new HashMap<>();

    public EventNotifier(Transactions transactions, QueueMonitors monitors, InstantSource clock) {
        this.transactions = transactions;
        this.monitors = monitors;
        this.clock = clock;
    }

    public void forgetDropped(Catalog catalog) {
        reported.keySet().removeIf(id -> catalog.hasDropped(catalog.notifications(), id));
        activated.keySet().removeIf(id -> catalog.hasDropped(catalog.notifications(), id));
    }

    void run(Catalog catalog, Set<Integer> servicesWithMessages) {
        IntPredicate hasWork = queue -> catalog.options().enabled()
                && catalog.queues().has(queue)
                && catalog.queues().get(queue).enabled()
                && catalog.servicesOn(queue).stream().anyMatch(servicesWithMessages::contains);
        monitors.deactivateUnless(hasWork);
        for (Queue queue : queuesWithNotifications(catalog)) {
            Queue.Poisoning poisoning = queue.lastPoisoning();
            if (poisoning != null && !isBeforeNewBroker(catalog, poisoning)) {
                catalog.notificationsOf(queue.id(), Event.BROKER_QUEUE_DISABLED)
                        .forEach(notification -> reportPoisoning(notification, queue, poisoning));
            }
            boolean needsReader = hasWork.test(queue.id()) && monitors.needsReader(queue.id());
            List<EventNotification> subscribers =
                    needsReader ? catalog.notificationsOf(queue.id(), Event.QUEUE_ACTIVATION) : List.of();
            if (!subscribers.isEmpty()) {
                monitors.notified(queue.id());
                subscribers.forEach(notification -> askForReader(notification, queue));
            }
        }
    }

    private static List<Queue> queuesWithNotifications(Catalog catalog) {
        return catalog.notifications().all().stream()
                .map(EventNotification::queue)
                .distinct()
                .sorted()
                .filter(catalog.queues()::has)
                .map(catalog.queues()::get)
                .toList();
    }

    /** A poisoning from before NEW_BROKER is not reported, as that statement removed the record of what was sent. */
    private static boolean isBeforeNewBroker(Catalog catalog, Queue.Poisoning poisoning) {
        return catalog.reviews().after(poisoning.stamp()).stream()
                .anyMatch(disruptiveChange -> disruptiveChange.kind() == DisruptiveChange.Kind.NEW_BROKER);
    }

    private void reportPoisoning(EventNotification notification, Queue queue, Queue.Poisoning poisoning) {
        if (poisoning.stamp() <= reported.getOrDefault(notification.id(), notification.id())) {
            return;
        }
        byte[] body = EventBody.write(Event.BROKER_QUEUE_DISABLED.name(), poisoning.at(), queue.name());
        if (send(
                notification,
                body,
                sent -> sent.poisoning() < poisoning.stamp()
                        ? new NotificationStateRow(sent.id(), sent.dialog(), poisoning.stamp(), sent.activatedAt())
                        : null)) {
            reported.put(notification.id(), poisoning.stamp());
        }
    }

    private void askForReader(EventNotification notification, Queue queue) {
        long now = clock.millis();
        send(notification, EventBody.write(Event.QUEUE_ACTIVATION.name(), now, queue.name()), sent -> {
            boolean byAnotherNode = !Objects.equals(activated.get(notification.id()), sent.activatedAt());
            if (byAnotherNode && now - sent.activatedAt() < QueueMonitors.REPEAT_MILLIS) {
                return null;
            }
            activated.put(notification.id(), now);
            return new NotificationStateRow(sent.id(), sent.dialog(), sent.poisoning(), now);
        });
    }

    /** Sends unless {@code next} gives null. Returns false if the notification's group is locked. */
    private boolean send(
            EventNotification notification,
            byte[] body,
            Function<NotificationStateRow, @Nullable NotificationStateRow> next) {
        return transactions.runAlone(statements -> {
            if (!statements.unit().tryLock(notification.group())) {
                return false;
            }
            UUID group = notification.group();
            RowBuffer rows = statements.unit().rows();
            NotificationStateRow sent = next.apply(
                    rows.get(Tables.NOTIFICATION_STATE, group).orElse(new NotificationStateRow(group, null, 0, 0)));
            if (sent != null) {
                UUID dialog = dialog(statements, notification, sent.dialog());
                statements.send(dialog, OutgoingMessage.of(BuiltIn.EVENT_NOTIFICATION, body));
                rows.put(new NotificationStateRow(group, dialog, sent.poisoning(), sent.activatedAt()));
            }
            return true;
        });
    }

    /** The dialog to send on. A new one is begun if the subscriber has ended the last. */
    private static UUID dialog(Statements statements, EventNotification notification, @Nullable UUID last) {
        if (last != null && statements.canSend(last)) {
            return last;
        }
        if (last != null && statements.stateOf(last) != DialogState.CLOSED && !statements.hasEnded(last)) {
            statements.end(last, new Ending.Plain());
        }
        return statements
                .beginDialog(new NewDialog(
                        BuiltIn.EVENT_SERVICE,
                        notification.service(),
                        null,
                        BuiltIn.EVENT_CONTRACT,
                        null,
                        notification.group(),
                        null,
                        false))
                .handle();
    }
}
