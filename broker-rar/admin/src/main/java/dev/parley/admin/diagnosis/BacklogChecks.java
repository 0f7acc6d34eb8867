package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.inspect.QueueHead;
import dev.parley.engine.view.Locks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds enabled queues whose first messages do not move, because they keep failing or because nothing reads them. */
final class BacklogChecks {

    private static final int HEADS = 2 * HalfEndedDialogChecks.LEAK_THRESHOLD;

    /** A message is reported from this many rollbacks on, since one or two are normal. */
    private static final int REPORTED_FAILURES = 3;

    private final CheckContext context;
    private final Catalog catalog;
    private final Supplier<List<Locks.Row>> holders;
    private final Map<Integer, Long> lastRead;
    private final Set<UUID> dialogsRead;
    private @Nullable Set<UUID> locked;

    /** {@code holders} is costly, so it is called only if a message is overdue. */
    BacklogChecks(CheckContext context, Supplier<List<Locks.Row>> holders) {
        this.context = context;
        catalog = context.catalog();
        this.holders = holders;
        lastRead = context.broker().dialogs().lastRead();
        dialogsRead = context.broker().views().clientRegistry().dialogsRead();
    }

    Stream<Fault> faults() {
        return servicesWithMessages().flatMap(this::faultsOf);
    }

    /**
     * The queues whose messages wait with no reader. Dead letters and the ends of dialogs do not count, as they hold no
     * work up. It reads no message of a queue that has a reader.
     */
    Stream<Fault> missingReaders() {
        return servicesWithMessages()
                .filter(service -> !service.name().equals(PoisonHandling.DEAD_LETTERS) && !isRead(service))
                .flatMap(service -> noReader(
                        catalog.queueOf(service.id()),
                        overdueHeads(service).stream().filter(head -> !head.endsDialog() && !hasOwnReader(head))));
    }

    /** JMS subscriptions are left out, since a durable one is meant to keep messages for an absent consumer. */
    private Stream<Service> servicesWithMessages() {
        return context.broker().dialogs().servicesWithMessages(catalog).stream()
                .filter(service -> catalog.options().enabled())
                .filter(service ->
                        !service.isBuiltIn() && catalog.queueOf(service.id()).enabled());
    }

    private Stream<Fault> faultsOf(Service service) {
        Queue queue = catalog.queueOf(service.id());
        List<QueueHead> heads = overdueHeads(service);
        Optional<Fault> failing = heads.stream()
                .filter(head -> head.failures() >= REPORTED_FAILURES)
                .findFirst()
                .map(head -> failing(queue, head));
        List<QueueHead> unread = isRead(service)
                ? List.of()
                : heads.stream().filter(head -> !hasOwnReader(head)).toList();
        return Stream.concat(failing.stream(), unread(service, queue, unread));
    }

    private List<QueueHead> overdueHeads(Service service) {
        return context.broker().dialogs().heads(service, HEADS, context.overdueSince());
    }

    private boolean isRead(Service service) {
        Long at = lastRead.get(catalog.queueOf(service.id()).id());
        return at != null && at >= context.overdueSince();
    }

    private boolean hasOwnReader(QueueHead head) {
        return dialogsRead.contains(head.dialog()) || isLocked(head);
    }

    private boolean isLocked(QueueHead head) {
        if (locked == null) {
            locked = holders.get().stream()
                    .flatMap(holder -> holder.groups().stream())
                    .collect(Collectors.toSet());
        }
        return locked.contains(head.group());
    }

    private Stream<Fault> unread(Service service, Queue queue, List<QueueHead> heads) {
        long closed = heads.stream().filter(QueueHead::endsDialog).count();
        boolean leaking = closed >= HalfEndedDialogChecks.LEAK_THRESHOLD
                && queue.activation().servesListeners();
        Stream<Fault> noReader = noReader(queue, heads.stream().filter(head -> !leaking || !head.endsDialog()));
        return leaking
                ? Stream.concat(
                        noReader,
                        Stream.of(
                                new HalfEndedDialogChecks(context)
                                        .leak(
                                                service,
                                                closed,
                                                "Nothing reads queue " + queue.name()
                                                        + ", where their last messages wait. If its application is only stopped, start that.")))
                : noReader;
    }

    private Stream<Fault> noReader(Queue queue, Stream<QueueHead> heads) {
        return heads
                .map(QueueHead::enqueuedAt)
                .min(Long::compare)
                .map(oldest -> noReader(queue, Duration.ofMillis(context.now() - oldest)))
                .stream();
    }

    private static Fault noReader(Queue queue, Duration age) {
        Queue.Activation activation = queue.activation();
        String object = "queue " + queue.name();
        String cause = "Messages have waited for " + CheckContext.roughly(age) + ", and nothing is reading them.";
        if (activation.servesListeners()) {
            return Fault.warning(
                    Kind.NO_READER,
                    object,
                    activation.procedure() == null
                            ? cause
                            : cause + " Its activation procedure is only recorded, and never runs.",
                    Remedy.advice(
                            "Start or deploy the application that reads it, and check the queue's name in its listener."));
        }
        List<String> options = new ArrayList<>(activation.enabled() ? List.of() : List.of("STATUS = ON"));
        if (Integer.valueOf(0).equals(activation.maxReaders())) {
            options.add("MAX_QUEUE_READERS = 1");
        }
        return Fault.warning(
                Kind.NO_READER,
                object,
                cause + " Its ACTIVATION clause lets no listener have them.",
                Remedy.statement(
                        "ALTER QUEUE " + queue.name() + " WITH ACTIVATION (" + String.join(", ", options) + ")"));
    }

    private Fault failing(Queue queue, QueueHead head) {
        UUID dialog = head.dialog();
        return Fault.warning(
                        Kind.MESSAGE_FAILING,
                        "dialog " + dialog,
                        "On queue %s, its message %d ('%s') has been rolled back %d times, and the rest of its group waits behind it."
                                .formatted(queue.name(), head.sequence(), head.type(), head.failures()),
                        Remedy.advice(
                                "Mend the cause of the failure. To give the message up and keep it, let the queue's poison"
                                        + " action END_DIALOG or DEAD_LETTER take it. Ending the dialog yourself destroys its unread messages."))
                .withDetail(FailedMessage.of(context, queue, dialog, head.sequence())
                        .map(FailedMessage::text));
    }
}
