package dev.parley.engine.repair;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.Query;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.monitor.QueueReadership;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.request.Ending;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transactions;
import dev.parley.engine.work.DialogCloser;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One pass of a {@link BulkEnding} over the dialogs. For one thread. */
public final class BulkRun {

    private static final int PAGE = 1_000;
    private static final long READ_LATELY_MILLIS = 30_000;

    private static final int DIALOGS_PER_TRANSACTION = RepairBatches.STEPS_PER_TRANSACTION;

    private record Tally(long examined, long ended, long discarded, long spared, long locked)
            implements BulkEnd.Progress {
        static final Tally NONE = new Tally(0, 0, 0, 0, 0);
        static final Tally SPARED = new Tally(0, 0, 0, 1, 0);
        static final Tally LOCKED = new Tally(0, 0, 0, 0, 1);

        Tally plus(Tally more) {
            return new Tally(
                    examined + more.examined,
                    ended + more.ended,
                    discarded + more.discarded,
                    spared + more.spared,
                    locked + more.locked);
        }
    }

    private final BulkEnding request;
    private final Transactions transactions;
    private final StoreReads reads;
    private final BrokerViews views;
    private final Catalogs catalogs;
    private final InstantSource clock;
    private final QueueReadership readership;

    private final RepairLog log;
    private final long startedAt;
    private boolean dry;
    private Tally tally = Tally.NONE;

    public BulkRun(
            BulkEnding request,
            Transactions transactions,
            StoreReads reads,
            BrokerViews views,
            Catalogs catalogs,
            InstantSource clock,
            QueueReadership readership,
            RepairLog log) {
        this.log = log;
        this.request = request;
        this.transactions = transactions;
        this.reads = reads;
        this.views = views;
        this.catalogs = catalogs;
        this.clock = clock;
        this.readership = readership;
        startedAt = clock.millis();
    }

    BulkEnd.Progress run(boolean dryRun, Consumer<BulkEnd.Progress> progress) {
        dry = dryRun;
        String service = request.service();
        Query<EndpointInfo> endpoints =
                service == null ? views.endpoints() : views.endpoints().ofService(service);
        try {
            Optional<Query.Page<EndpointInfo>> page = Optional.of(endpoints.page(PAGE));
            while (page.isPresent()) {
                work(page.get().rows());
                progress.accept(tally);
                page = page.get().next().map(next -> endpoints.page(PAGE, next));
            }
            return tally;
        } finally {
            if (!dry && tally.ended() > 0) {
                log();
            }
        }
    }

    private void work(List<EndpointInfo> page) {
        List<EndpointInfo> chosen = page.stream().filter(this::matches).toList();
        Set<String> read = chosen.isEmpty() ? Set.of() : servicesBeingRead();
        for (int from = 0; from < chosen.size(); from += DIALOGS_PER_TRANSACTION) {
            List<EndpointInfo> batch = chosen.subList(from, Math.min(chosen.size(), from + DIALOGS_PER_TRANSACTION));
            tally = tally.plus(transactions.runAlone(statements -> batch.stream()
                    .map(endpoint -> end(statements, endpoint, read.contains(endpoint.service())))
                    .reduce(Tally.NONE, Tally::plus)));
        }
        tally = tally.plus(new Tally(page.size(), 0, 0, 0, 0));
    }

    private Set<String> servicesBeingRead() {
        Catalog catalog = catalogs.current();
        return readership.lastRead().entrySet().stream()
                .filter(queue -> queue.getValue() >= clock.millis() - READ_LATELY_MILLIS)
                .flatMap(queue -> catalog.servicesOn(queue.getKey()).stream())
                .map(catalog::nameOf)
                .collect(Collectors.toSet());
    }

    /** Plain messages never match. Nor do the dialogs of built-in services, which the broker ends itself. */
    private boolean matches(EndpointInfo endpoint) {
        Duration age = Duration.ofMillis(Math.max(0, startedAt - Handles.begunAt(endpoint.conversationId())));
        return request.states().contains(endpoint.state())
                && age.compareTo(request.age()) >= 0
                && !Handles.isPlain(endpoint.handle())
                && catalogs.current()
                        .services()
                        .find(endpoint.service())
                        .filter(Service::isBuiltIn)
                        .isEmpty();
    }

    private Tally end(Statements statements, EndpointInfo endpoint, boolean isRead) {
        UUID handle = endpoint.handle();
        if (endpoint.state() == DialogState.CLOSED
                && statements.unit().store().peek(handle).isPresent()
                && !isRemote(statements, handle)) {
            // The side is deleted by itself once its messages are set aside and the far side has ended. A remote dialog
            // is not skipped, as the other broker may never answer.
            return Tally.NONE;
        }
        // The far side is locked too, so that no send can commit between the check of the messages and the end.
        if (!dry
                && (statements.unit().tryDialog(handle) != null
                        || statements.unit().tryDialog(Handles.opposite(handle)) != null)) {
            return Tally.LOCKED;
        }
        if (!dry && !stillMatches(statements, handle)) {
            return Tally.NONE;
        }
        if (!request.discards()
                && (hasUnreceived(statements, endpoint, isRead)
                        || undeliverable(statements, endpoint).findAny().isPresent())) {
            return Tally.SPARED;
        }
        long discarded = request.discards() ? destroyed(statements, endpoint).count() : 0;
        if (!dry) {
            apply(statements, handle);
        }
        return new Tally(0, 1, discarded, 0, 0);
    }

    private boolean stillMatches(Statements statements, UUID handle) {
        return closed(statements, handle)
                .map(HeldDialog::state)
                .or(() -> statements.exists(handle) ? Optional.of(statements.stateOf(handle)) : Optional.empty())
                .filter(request.states()::contains)
                .isPresent();
    }

    /**
     * Finds a side that is stored as closed. Statements do not see such a side, but it may still have messages to send.
     */
    private static Optional<HeldDialog> closed(Statements statements, UUID handle) {
        return statements.unit().held(handle).filter(HeldDialog::isClosed);
    }

    private void apply(Statements statements, UUID handle) {
        Optional<HeldDialog> closed = closed(statements, handle);
        if (closed.isPresent()) {
            closed.get().terminate(request.ending(), Removal.OPERATOR);
        } else if (request.discards()
                || request.ending() instanceof Ending.WithCleanup
                || statements.stateOf(handle) != DialogState.CONVERSING) {
            statements.end(handle, request.ending(), Removal.OPERATOR);
        } else {
            // The far side may send more before it learns of the end, and those messages must be kept.
            statements.endKeepingMessages(handle, request.ending(), DialogCloser.BY_OPERATOR);
        }
    }

    /**
     * The messages that discarding destroys. With an Error, those for another broker are destroyed only if they did not
     * arrive.
     */
    private Stream<StoreViews.Placed> destroyed(Statements statements, EndpointInfo endpoint) {
        UUID handle = endpoint.handle();
        Stream<StoreViews.Placed> unsent =
                goesOn(endpoint) ? Stream.empty() : messages(handle, MessageBox.TRANSMISSION);
        Stream<StoreViews.Placed> cancelled =
                (overtakes(endpoint) || request.ending() instanceof Ending.WithCleanup) && isRemote(statements, handle)
                        ? messages(Handles.opposite(handle), MessageBox.QUEUE)
                        : Stream.empty();
        return Stream.concat(messages(handle, MessageBox.QUEUE), Stream.concat(unsent, cancelled));
    }

    /**
     * Whether the side has messages still to be received. An Error or an EndDialog counts only if the queue has a
     * reader, who may act on it.
     */
    private static boolean hasUnreceived(Statements statements, EndpointInfo endpoint, boolean isRead) {
        UUID handle = endpoint.handle();
        Optional<MessageKind> next =
                first(statements, new Span(MessageBox.QUEUE, handle, isRead ? Long.MIN_VALUE : 0, Long.MAX_VALUE));
        if (next.isPresent()) {
            return isRead || next.get() == MessageKind.APPLICATION;
        }
        // Messages for a disabled queue are still in their sender's transmission queue.
        return endpoint.state() == DialogState.CONVERSING
                && first(statements, Span.all(MessageBox.TRANSMISSION, Handles.opposite(handle)))
                        .isPresent();
    }

    /** The messages that the side has sent, and that this ending would keep from being read. */
    private Stream<StoreViews.Placed> undeliverable(Statements statements, EndpointInfo endpoint) {
        if (goesOn(endpoint)) {
            return Stream.empty();
        }
        UUID handle = endpoint.handle();
        return Stream.concat(
                messages(handle, MessageBox.TRANSMISSION),
                overtakes(endpoint) || isRemote(statements, handle)
                        ? messages(Handles.opposite(handle), MessageBox.QUEUE)
                        : Stream.empty());
    }

    /** Whether sent messages are still delivered, as they are after a plain END of a conversing dialog. */
    private boolean goesOn(EndpointInfo endpoint) {
        return request.ending() instanceof Ending.Plain && endpoint.state() == DialogState.CONVERSING;
    }

    /**
     * Whether the ending sends an Error. That overtakes the far side's unread messages, which are lost to it when it
     * ends the dialog.
     */
    private boolean overtakes(EndpointInfo endpoint) {
        return request.ending() instanceof Ending.WithError && endpoint.state() == DialogState.CONVERSING;
    }

    private static boolean isRemote(Statements statements, UUID handle) {
        return statements
                .unit()
                .store()
                .peek(Handles.opposite(handle))
                .filter(RemoteEndpoint::is)
                .isPresent();
    }

    /** The application messages in one of an endpoint's boxes, without their bodies. */
    private Stream<StoreViews.Placed> messages(UUID handle, MessageBox box) {
        Function<StoreViews.Place, List<StoreViews.Placed>> after = place -> reads.views()
                .messages(new StoreViews.Filter(handle, null, Set.of()), Set.of(box), place, Budget.of(PAGE), false);
        return Stream.iterate(
                        after.apply(StoreViews.Place.START),
                        page -> !page.isEmpty(),
                        page -> page.size() < PAGE
                                ? List.of()
                                : after.apply(page.get(PAGE - 1).place()))
                .flatMap(List::stream)
                .filter(placed -> placed.message().kind() == MessageKind.APPLICATION);
    }

    private static Optional<MessageKind> first(Statements statements, Span span) {
        return statements.unit().store().messages(span, Budget.of(1)).stream()
                .map(Message::kind)
                .findFirst();
    }

    private void log() {
        log.record(
                "ended %d dialogs of %s in the states %s, begun at least %s ago%s%s"
                        .formatted(
                                tally.ended(),
                                request.service() == null ? "any service" : "service '" + request.service() + "'",
                                request.states(),
                                request.age(),
                                request.ending() instanceof Ending.WithError failure
                                        ? ", with error " + failure.error().code()
                                        : request.ending() instanceof Ending.WithCleanup ? ", with cleanup" : "",
                                request.discards() ? ", discarding " + tally.discarded() + " messages" : ""),
                tally.ended());
    }
}
