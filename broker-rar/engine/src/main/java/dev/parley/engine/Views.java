package dev.parley.engine;

import static java.util.Objects.requireNonNull;

import dev.parley.admin.ActivatedTask;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.CatalogInfo;
import dev.parley.admin.DialogQuery;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.GroupInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.ParkedGroup;
import dev.parley.admin.Query;
import dev.parley.admin.QueueMonitor;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.QualifiedName;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Note;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoredDialog;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The catalog views. Thread-safe. */
record Views(Engine engine) implements BrokerViews {

    private record Group(UUID id, String service) implements GroupInfo {}

    @Override
    public DialogQuery<MessageInfo> queue(String name) {
        Catalog catalog = catalogNow();
        Set<Integer> services = catalog.servicesOn(
                Catalogs.queue(catalog, QualifiedName.parse(name)).id());
        return messages(Set.of(Box.QUEUE, Box.RECEIVED, Box.SENT, Box.DELAYED)).within(services);
    }

    @Override
    public DialogQuery<MessageInfo> transmissionQueue() {
        return messages(Set.of(Box.TRANSMISSION));
    }

    @Override
    public DialogQuery<EndpointInfo> endpoints() {
        return new DialogRows<>(
                this,
                (filter, bodies) -> new Paged<>((after, size) -> {
                    List<StoredDialog> found =
                            store().dialogs(filter, after == null ? StoreViews.FIRST : UUID.fromString(after), size);
                    Catalog catalog = catalogNow();
                    return Paged.page(
                            found,
                            size,
                            dialog -> dialog.endpoint().handle(),
                            dialog -> EndpointRow.of(HeldDialog.loaded(dialog), catalog));
                }));
    }

    @Override
    public Query<GroupInfo> groups() {
        return new Paged<>((after, size) -> {
            List<StoreViews.Group> found = store().groups(after == null ? null : UUID.fromString(after), size);
            Catalog catalog = catalogNow();
            return Paged.page(
                    found, size, StoreViews.Group::id, group -> new Group(group.id(), catalog.nameOf(group.service())));
        });
    }

    @Override
    public Query<ParkedGroup> parkedGroups() {
        return notes(Note.Kind.PARKED, Parking::decode);
    }

    @Override
    public Query<SkippedMessage> skippedMessages() {
        return notes(Note.Kind.SKIPPED, Skipped::decode);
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

    /** Read after the rows, it has everything that they refer to. */
    Catalog catalogNow() {
        engine.requireOpen();
        return engine.catalogs().latest();
    }

    private DialogRows<MessageInfo> messages(Set<Box> boxes) {
        return new DialogRows<>(
                this,
                (filter, bodies) -> new Paged<>((after, size) -> {
                    List<StoreViews.Placed> found =
                            store().messages(filter, boxes, place(after), Budget.of(size), bodies);
                    Catalog catalog = catalogNow();
                    return Paged.page(
                            found,
                            bodies ? 1 : size,
                            Views::token,
                            placed -> MessageRow.of(placed, catalog, engine.instance(catalog)));
                }));
    }

    private <T> Query<T> notes(Note.Kind kind, BiFunction<UUID, Content, T> decode) {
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

    private static String token(StoreViews.Placed placed) {
        StoreViews.Place place = placed.place();
        return place.handle() + "/" + place.box() + "/" + place.sequence();
    }

    private static StoreViews.Place place(@Nullable String token) {
        String[] parts = (token + "//").split("/", -1);
        return token == null
                ? StoreViews.Place.START
                : new StoreViews.Place(UUID.fromString(parts[0]), Box.valueOf(parts[1]), Long.parseLong(parts[2]));
    }
}
