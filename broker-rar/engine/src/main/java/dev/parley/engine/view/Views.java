package dev.parley.engine.view;

import static java.util.Objects.requireNonNull;

import dev.parley.admin.ActivatedTask;
import dev.parley.admin.BranchInfo;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.CatalogInfo;
import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.DialogQuery;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.ForwardedMessage;
import dev.parley.admin.GroupInfo;
import dev.parley.admin.LockHolder;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.ParkedGroup;
import dev.parley.admin.Query;
import dev.parley.admin.QueueMonitor;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Note;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.poison.Parking;
import dev.parley.engine.remote.RemoteMessaging;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.xa.HeuristicOutcomes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;

/** The catalog views. Thread-safe. */
public record Views(Engine engine) implements BrokerViews {

    private record Group(UUID id, String service) implements GroupInfo {}

    @Override
    public DialogQuery<MessageInfo> queue(String name) {
        Catalog catalog = catalogNow();
        Set<Integer> services = catalog.servicesOn(
                Catalogs.queue(catalog, QualifiedName.parse(name)).id());
        return new DialogRows<>(this, new DialogPages(engine)::queued).within(services);
    }

    @Override
    public DialogQuery<MessageInfo> transmissionQueue() {
        return new DialogRows<>(this, new DialogPages(engine)::inTransmission);
    }

    @Override
    public DialogQuery<EndpointInfo> endpoints() {
        return new DialogRows<>(this, (filter, bodies) -> new DialogPages(engine).endpoints(filter));
    }

    @Override
    public Query<GroupInfo> groups() {
        return new Paged<>((after, size) -> {
            List<StoreViews.Group> found = store().groups(after == null ? null : UUID.fromString(after), size);
            Catalog catalog = catalogNow();
            return Paged.some(
                    found,
                    size,
                    StoreViews.Group::id,
                    group -> group.service() == Catalog.ELSEWHERE
                            ? Optional.<GroupInfo>empty()
                            : Optional.of(new Group(group.id(), catalog.nameOf(group.service()))));
        });
    }

    @Override
    public Query<ParkedGroup> parkedGroups() {
        return notes(Note.Kind.PARKED, Parking::decode);
    }

    @Override
    public Query<SkippedMessage> skippedMessages() {
        return notes(Note.Kind.SKIPPED, SetAsideMessage::decode);
    }

    @Override
    public CatalogInfo catalog() {
        Catalog catalog = catalogNow();
        return new CatalogRows(catalog, engine.instance(catalog));
    }

    @Override
    public List<QueueMonitor> queueMonitors() {
        return engine.monitors().rows(catalogNow(), engine.store().servicesWithMessages());
    }

    @Override
    public List<ActivatedTask> activatedTasks() {
        return engine.monitors().tasks();
    }

    @Override
    public List<ConnectionInfo> connections() {
        return engine.exchange().map(RemoteMessaging::connections).orElse(List.of());
    }

    @Override
    public List<ForwardedMessage> forwardedMessages() {
        return engine.exchange().map(RemoteMessaging::forwardedMessages).orElse(List.of());
    }

    @Override
    public List<LockHolder> lockHolders() {
        return List.copyOf(Locks.of(engine));
    }

    @Override
    public List<BranchInfo> branches() {
        return new HeuristicOutcomes(engine).branches();
    }

    /** Read after the rows, it has everything that they refer to. */
    Catalog catalogNow() {
        engine.requireOpen();
        return engine.catalogs().latest();
    }

    public <T> Query<T> notes(Note.Kind kind, BiFunction<UUID, Content, T> decode) {
        return new Paged<>((after, size) -> Paged.page(
                store().notes(kind, after == null ? null : UUID.fromString(after), Budget.of(size)),
                1,
                Note::id,
                note -> decode.apply(note.id(), requireNonNull(note.value()))));
    }

    private StoreViews store() {
        engine.requireOpen();
        return engine.store().views();
    }
}
