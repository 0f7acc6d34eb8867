package dev.parley.engine.view;

import dev.parley.admin.ActivatedTask;
import dev.parley.admin.BranchInfo;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.CatalogInfo;
import dev.parley.admin.ClientInfo;
import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.DialogQuery;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.FailedMessage;
import dev.parley.admin.Failures;
import dev.parley.admin.ForwardedMessage;
import dev.parley.admin.GroupInfo;
import dev.parley.admin.LockHolder;
import dev.parley.admin.MessageContent;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.ParkedGroup;
import dev.parley.admin.Query;
import dev.parley.admin.QueueMonitor;
import dev.parley.admin.RepairRecord;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.failure.BodyFiles;
import dev.parley.engine.failure.FailureReader;
import dev.parley.engine.failure.FailureSummary;
import dev.parley.engine.failure.MessageLookup;
import dev.parley.engine.message.StoredContent;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Span;
import dev.parley.engine.monitor.ClientRegistry;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.poison.Parking;
import dev.parley.engine.remote.RemoteMessaging;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.SetAsideRow;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import dev.parley.engine.xa.HeuristicOutcomes;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The catalog views. Thread-safe. */
public record Views(
        StoreReads reads,
        Catalogs catalogs,
        InstantSource clock,
        QueueMonitors monitors,
        ClientRegistry clientRegistry,
        Locks locks,
        HeuristicOutcomes heuristics,
        Supplier<Optional<RemoteMessaging>> remote)
        implements BrokerViews {

    /** How many failed messages of each place a reading takes in, if it is repeated or must be quick. */
    public static final int FAILURE_SAMPLE = 5_000;

    private record Group(UUID id, String service) implements GroupInfo {}

    private record Act(Instant at, String operator, String act, long count) implements RepairRecord {}

    @Override
    public DialogQuery<MessageInfo> queue(String name) {
        Catalog catalog = catalogNow();
        Set<Integer> services =
                catalog.servicesOn(catalog.queue(QualifiedName.parse(name)).id());
        return new DialogRows<>(this, pages()::queued).within(services);
    }

    @Override
    public DialogQuery<MessageInfo> transmissionQueue() {
        return new DialogRows<>(this, pages()::inTransmission);
    }

    @Override
    public DialogQuery<EndpointInfo> endpoints() {
        return new DialogRows<>(this, (filter, bodies) -> pages().endpoints(filter));
    }

    @Override
    public Query<GroupInfo> groups() {
        return new Paged<>((after, size) -> {
            List<StoreViews.Group> found = reads.views().groups(after == null ? null : UUID.fromString(after), size);
            Catalog catalog = catalogNow();
            return Paged.some(
                    found,
                    size,
                    StoreViews.Group::id,
                    group -> group.service() == Catalog.REMOTE_SERVICE_ID
                            ? Optional.<GroupInfo>empty()
                            : Optional.of(new Group(group.id(), catalog.nameOf(group.service()))));
        });
    }

    @Override
    public Query<ParkedGroup> parkedGroups() {
        return rows(Tables.PARKED_GROUP, Parking::new);
    }

    @Override
    public Query<SkippedMessage> skippedMessages() {
        return rows(Tables.SET_ASIDE, SetAsideMessage::of);
    }

    /** Without {@code bodies}, only {@link #bodyOf} can read a message's body. */
    public Query<SkippedMessage> skippedMessages(boolean bodies) {
        return bodies
                ? skippedMessages()
                : new Paged<>((after, size) -> Paged.page(
                        reads.views()
                                .rowsWithoutBodies(
                                        Tables.SET_ASIDE, after == null ? null : UUID.fromString(after), size),
                        size,
                        found -> found.row().id(),
                        found -> SetAsideMessage.of(
                                found.row(),
                                Content.unloaded(found.bodySize(), found.row().envelope()))));
    }

    @Override
    public Failures failures() {
        return failures(Integer.MAX_VALUE);
    }

    @Override
    public Failures failures(int limit) {
        if (limit < 1) {
            throw ArgumentChecks.invalid("A limit of " + limit + " failed messages is too low. Give 1 or more.");
        }
        return FailureSummary.of(new FailureReader(reads, catalogNow()), limit);
    }

    @Override
    public Stream<FailedMessage> failedMessages() {
        FailureReader reader = new FailureReader(reads, catalogNow());
        return reader.unresolved(Long.MAX_VALUE)
                .map(failure -> failure.place() == FailedMessage.Place.PARKED ? reader.withHeaders(failure) : failure);
    }

    @Override
    public Optional<MessageContent> message(UUID id) {
        return new MessageLookup(reads, catalogNow())
                .find(ArgumentChecks.given(id, "message's id"))
                .map(MessageLookup.Found::message);
    }

    @Override
    public byte[] bodyFile(MessageContent message) {
        return BodyFiles.of(((StoredContent) message).message());
    }

    @Override
    public Query<RepairRecord> repairLog() {
        return rows(
                Tables.REPAIR_LOG,
                row -> new Act(Instant.ofEpochMilli(row.begunAt()), row.operator(), row.act(), row.changed()));
    }

    /** For a message that one of these views has given. */
    public ListedBody bodyOf(MessageContent listed) {
        Content content = ((StoredContent) listed).message().content();
        byte[] read = content.isLoaded() ? content.body() : new byte[0];
        if (listed instanceof MessageRow row) {
            StoreViews.Place place = row.place();
            long arrival = row.queuingOrder();
            return new ListedBody(row.size(), read, () -> bodyAt(place, arrival));
        }
        UUID id = ((SkippedMessage) listed).id();
        return new ListedBody(
                content.size() - content.envelope().length,
                read,
                () -> reads.read(store -> store.row(Tables.SET_ASIDE, id)).map(SetAsideRow::body));
    }

    @Override
    public CatalogInfo catalog() {
        Catalog catalog = catalogNow();
        return new CatalogRows(catalog, catalogs.instance(catalog));
    }

    @Override
    public List<QueueMonitor> queueMonitors() {
        return monitors.rows(catalogNow(), reads.store().servicesWithMessages());
    }

    @Override
    public List<ActivatedTask> activatedTasks() {
        return monitors.tasks();
    }

    @Override
    public List<ConnectionInfo> connections() {
        return remote.get().map(RemoteMessaging::connections).orElse(List.of());
    }

    @Override
    public List<ClientInfo> clients() {
        return clientRegistry.rows();
    }

    @Override
    public List<ForwardedMessage> forwardedMessages() {
        return remote.get().map(RemoteMessaging::forwardedMessages).orElse(List.of());
    }

    @Override
    public List<LockHolder> lockHolders() {
        return List.copyOf(locks.all());
    }

    @Override
    public List<BranchInfo> branches() {
        return heuristics.branches();
    }

    /** The latest catalog. Read it after the rows, so that it has everything that they refer to. */
    Catalog catalogNow() {
        reads.lifecycle().requireOpen();
        return catalogs.latest();
    }

    private <R extends Row, T> Query<T> rows(Table<R> table, Function<R, T> show) {
        return new Paged<>((after, size) -> Paged.page(
                reads.views().rows(table, after == null ? null : UUID.fromString(after), Budget.of(size)),
                1,
                Row::id,
                show));
    }

    private Optional<byte[]> bodyAt(StoreViews.Place place, long arrival) {
        Span span = new Span(place.box(), place.handle(), place.sequence(), place.sequence());
        return reads.read(store -> store.messages(span, Budget.of(1))).stream()
                .filter(message -> message.arrival() == arrival)
                .map(message -> message.content().body())
                .findFirst();
    }

    private DialogPages pages() {
        return new DialogPages(reads, catalogs, clock);
    }
}
