package dev.parley.engine.view;

import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.Query;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.remote.endpoint.RemoteDialog;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The pages of the views of dialogs. A remote endpoint is shown as its local side, and its queue as part of the
 * transmission queue.
 */
record DialogPages(StoreReads reads, Catalogs catalogs, InstantSource clock) {
    private static final Set<MessageBox> IN_QUEUE =
            Set.of(MessageBox.QUEUE, MessageBox.RECEIVED, MessageBox.SENT, MessageBox.DELAYED);

    /**
     * The transmission queue is listed in two parts. This starts the page keys of the second, which is the remote
     * endpoints' queues.
     */
    private static final String REMOTE = "remote:";

    /** For a group with this many dialogs, the remote endpoints are found by a search and not by their handles. */
    private static final int LARGE_GROUP = 1000;

    Query<MessageInfo> queued(StoreViews.Filter filter, boolean bodies) {
        return new Paged<>((after, size) -> local(filter, IN_QUEUE, after, size, bodies));
    }

    Query<MessageInfo> inTransmission(StoreViews.Filter filter, boolean bodies) {
        return Paged.filled(
                (after, size) -> {
                    if (after != null && after.startsWith(REMOTE)) {
                        return remote(
                                filter, after.equals(REMOTE) ? null : after.substring(REMOTE.length()), size, bodies);
                    }
                    Query.Page<MessageInfo> local = local(filter, Set.of(MessageBox.TRANSMISSION), after, size, bodies);
                    return new Paged.Rows<>(local.rows(), local.next().or(() -> Optional.of(REMOTE)));
                },
                message -> bodies ? message.size() : 0);
    }

    Query<EndpointInfo> endpoints(StoreViews.Filter filter) {
        return Paged.filled(
                (after, size) -> {
                    UUID from = after == null ? StoreViews.FIRST : UUID.fromString(after);
                    List<StoredDialog> rows = dialogs(filter, from, size);
                    Catalog catalog = catalogs.latest();
                    return reads.read(store -> Paged.some(
                            rows,
                            size,
                            dialog -> dialog.endpoint().handle(),
                            dialog -> endpoint(store, dialog, catalog)
                                    .filter(row -> !RemoteEndpoint.is(dialog) || passes(row, filter, catalog))));
                },
                endpoint -> 0);
    }

    /** Up to {@code size} messages of one side's box, in order, behind a sequence number. */
    List<MessageInfo> behind(UUID handle, MessageBox box, long sequence, int size, boolean bodies) {
        StoreViews.Filter filter = new StoreViews.Filter(handle, null, Set.of());
        List<MessageInfo> found = new ArrayList<>(
                local(filter, Set.of(box), token(new StoreViews.Place(handle, box, sequence)), size, bodies)
                        .rows());
        if (box == MessageBox.TRANSMISSION) {
            found.addAll(remote(
                            filter,
                            token(new StoreViews.Place(Handles.opposite(handle), MessageBox.QUEUE, sequence)),
                            size,
                            bodies)
                    .rows());
        }
        return found.stream()
                .sorted(Comparator.comparingLong(MessageInfo::sequenceNumber))
                .limit(size)
                .toList();
    }

    /**
     * A page of dialogs, merged with the plain messages and with the remote endpoints, which can outlast their local
     * sides.
     */
    private List<StoredDialog> dialogs(StoreViews.Filter filter, UUID after, int size) {
        StoreViews views = reads.views();
        List<StoredDialog> found = new ArrayList<>(views.dialogs(filter, after, size));
        found.addAll(views.plainMessages(filter, after, size));
        if (!filter.handles().isEmpty() || !filter.services().isEmpty()) {
            found.addAll(views.dialogs(remotes(filter, filter.group()), after, size));
        }
        return Paged.firstById(found, dialog -> dialog.endpoint().handle(), size);
    }

    private static Optional<EndpointInfo> endpoint(StoreTransaction store, StoredDialog dialog, Catalog catalog) {
        if (RemoteEndpoint.is(dialog)) {
            return dialog.peer() != null
                    ? Optional.empty()
                    : RemoteDialog.of(store, dialog).map(EndpointRow::of);
        }
        HeldDialog own = HeldDialog.loaded(dialog);
        return Optional.of(
                own.isRemote()
                        ? EndpointRow.of(
                                own,
                                catalog,
                                RemoteDialog.of(store, own.terms().handle()).flatMap(RemoteDialog::broker))
                        : EndpointRow.of(own, catalog));
    }

    private Query.Page<MessageInfo> local(
            StoreViews.Filter filter, Set<MessageBox> boxes, @Nullable String after, int size, boolean bodies) {
        List<StoreViews.Placed> found = reads.views().messages(filter, boxes, place(after), Budget.of(size), bodies);
        Router router = catalogs.router(catalogs.latest(), clock.millis());
        return Paged.page(
                found, bodies ? 1 : size, placed -> token(placed.place()), placed -> MessageRow.of(placed, router));
    }

    private Query.Page<MessageInfo> remote(StoreViews.Filter filter, @Nullable String after, int size, boolean bodies) {
        List<StoreViews.Placed> found = reads.views()
                .messages(remoteEndpointsOf(filter), Set.of(MessageBox.QUEUE), place(after), Budget.of(size), bodies);
        Catalog catalog = catalogs.latest();
        Map<UUID, Optional<Function<StoreViews.Placed, MessageInfo>>> senders = new HashMap<>();
        return reads.read(store -> Paged.some(
                found,
                bodies ? 1 : size,
                placed -> REMOTE + token(placed.place()),
                placed -> senders.computeIfAbsent(
                                placed.dialog().endpoint().handle(),
                                handle -> sender(store, placed.dialog(), filter, catalog))
                        .map(sender -> sender.apply(placed))));
    }

    private static Optional<Function<StoreViews.Placed, MessageInfo>> sender(
            StoreTransaction store, StoredDialog remote, StoreViews.Filter filter, Catalog catalog) {
        return RemoteDialog.of(store, remote).flatMap(far -> {
            EndpointInfo sender = store.peek(far.ownSide().handle())
                    .map(own -> EndpointRow.of(HeldDialog.loaded(own), catalog, far.broker()))
                    .orElseGet(() -> EndpointRow.of(far));
            return passes(sender, filter, catalog)
                    ? Optional.of(placed -> new MessageRow(
                            sender,
                            MessageInfo.Status.IN_TRANSMISSION,
                            placed.place(),
                            placed.message(),
                            placed.size(),
                            far.status()))
                    : Optional.empty();
        });
    }

    /** A filter for the remote endpoints that hold what these dialogs have sent. It may match others too. */
    private StoreViews.Filter remoteEndpointsOf(StoreViews.Filter filter) {
        UUID group = filter.group();
        if (group == null || !filter.handles().isEmpty()) {
            return remotes(filter, null);
        }
        List<StoredDialog> members =
                reads.views().dialogs(new StoreViews.Filter(null, group, Set.of()), StoreViews.FIRST, LARGE_GROUP);
        if (members.size() == LARGE_GROUP) {
            return remotes(filter, null);
        }
        // Once a local side is deleted, the views give it the group of its remote endpoint, whose id is that endpoint's
        // handle.
        Set<UUID> handles = new HashSet<>(Set.of(Handles.opposite(group)));
        members.forEach(member -> handles.add(member.endpoint().handle()));
        return remotes(new StoreViews.Filter(handles, null, filter.services(), null), null);
    }

    private StoreViews.Filter remotes(StoreViews.Filter filter, @Nullable UUID group) {
        Set<Integer> services = filter.services();
        return new StoreViews.Filter(
                filter.handles().stream().map(Handles::opposite).collect(Collectors.toSet()),
                group,
                Set.of(Catalog.REMOTE_SERVICE_ID),
                services.size() == 1
                        ? catalogs.current().nameOf(services.iterator().next())
                        : null);
    }

    private static boolean passes(EndpointInfo row, StoreViews.Filter filter, Catalog catalog) {
        return (filter.handles().isEmpty() || filter.handles().contains(row.handle()))
                && (filter.group() == null || filter.group().equals(row.groupId()))
                && (filter.services().isEmpty()
                        || filter.services().stream().map(catalog::nameOf).anyMatch(row.service()::equals));
    }

    private static String token(StoreViews.Place place) {
        return place.handle() + "/" + place.box() + "/" + place.sequence();
    }

    private static StoreViews.Place place(@Nullable String token) {
        String[] parts = (token + "//").split("/", -1);
        return token == null
                ? StoreViews.Place.START
                : new StoreViews.Place(
                        UUID.fromString(parts[0]), MessageBox.valueOf(parts[1]), Long.parseLong(parts[2]));
    }
}
