package dev.parley.engine;

import dev.parley.MessageKind;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.Query;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.remote.FarSide;
import dev.parley.engine.remote.Handles;
import dev.parley.engine.remote.Router;
import dev.parley.engine.remote.StandIn;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoredDialog;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The pages of the views of dialogs. A stand-in shows as the side that it serves, and its queue as in transmission. */
record DialogPages(Engine engine) {
    private static final Set<Box> IN_QUEUE = Set.of(Box.QUEUE, Box.RECEIVED, Box.SENT, Box.DELAYED);

    /** Leads the keys of the second half of the transmission queue, which the stand-ins hold. */
    private static final String REMOTE = "remote:";

    Query<MessageInfo> queued(StoreViews.Filter filter, boolean bodies) {
        return new Paged<>((after, size) -> local(filter, IN_QUEUE, after, size, bodies));
    }

    Query<MessageInfo> inTransmission(StoreViews.Filter filter, boolean bodies) {
        return new Paged<>((after, size) -> {
            if (after != null && after.startsWith(REMOTE)) {
                return remote(filter, after.equals(REMOTE) ? null : after.substring(REMOTE.length()), size, bodies);
            }
            Query.Page<MessageInfo> local = local(filter, Set.of(Box.TRANSMISSION), after, size, bodies);
            return new Paged.Rows<>(local.rows(), local.next().or(() -> Optional.of(REMOTE)));
        });
    }

    Query<EndpointInfo> endpoints(StoreViews.Filter filter) {
        Set<Integer> services = new HashSet<>(filter.services());
        if (!services.isEmpty()) {
            services.add(Catalog.ELSEWHERE);
        }
        return new Paged<>((after, size) -> {
            UUID from = after == null ? StoreViews.FIRST : UUID.fromString(after);
            List<StoredDialog> found =
                    views().dialogs(new StoreViews.Filter(filter.handle(), filter.group(), services), from, size);
            List<StoredDialog> rows =
                    found.isEmpty() && filter.handle() != null ? views().dialogs(standIns(filter), from, size) : found;
            Catalog catalog = engine.catalogs().latest();
            return reading(store -> Paged.some(
                    rows,
                    size,
                    dialog -> dialog.endpoint().handle(),
                    dialog -> endpoint(store, dialog, catalog)
                            .filter(row -> !StandIn.is(dialog) || passes(row, filter, catalog))));
        });
    }

    private static Optional<EndpointInfo> endpoint(StoreTransaction store, StoredDialog dialog, Catalog catalog) {
        if (StandIn.is(dialog)) {
            return dialog.peer() != null
                    ? Optional.empty()
                    : FarSide.of(store, dialog).map(EndpointRow::of);
        }
        HeldDialog own = HeldDialog.loaded(dialog);
        return Optional.of(
                own.isRemote()
                        ? EndpointRow.of(
                                own,
                                catalog,
                                FarSide.of(store, own.terms().handle()).flatMap(FarSide::broker))
                        : EndpointRow.of(own, catalog));
    }

    private Query.Page<MessageInfo> local(
            StoreViews.Filter filter, Set<Box> boxes, @Nullable String after, int size, boolean bodies) {
        List<StoreViews.Placed> found = views().messages(filter, boxes, place(after), Budget.of(size), bodies);
        Router router = engine.router(engine.catalogs().latest());
        return Paged.page(found, bodies ? 1 : size, DialogPages::token, placed -> MessageRow.of(placed, router));
    }

    private Query.Page<MessageInfo> remote(StoreViews.Filter filter, @Nullable String after, int size, boolean bodies) {
        List<StoreViews.Placed> found =
                views().messages(standIns(filter), Set.of(Box.QUEUE), place(after), Budget.of(size), bodies);
        Catalog catalog = engine.catalogs().latest();
        Map<UUID, Optional<Function<StoreViews.Placed, MessageInfo>>> senders = new HashMap<>();
        return reading(store -> Paged.some(
                found,
                bodies ? 1 : size,
                placed -> REMOTE + token(placed),
                placed -> senders.computeIfAbsent(
                                placed.dialog().endpoint().handle(),
                                handle -> sender(store, placed.dialog(), filter, catalog))
                        .filter(sender -> placed.message().kind() != MessageKind.TIMER)
                        .map(sender -> sender.apply(placed))));
    }

    private static Optional<Function<StoreViews.Placed, MessageInfo>> sender(
            StoreTransaction store, StoredDialog standIn, StoreViews.Filter filter, Catalog catalog) {
        return FarSide.of(store, standIn).flatMap(far -> {
            EndpointInfo sender = store.peek(far.remains().handle())
                    .map(own -> EndpointRow.of(HeldDialog.loaded(own), catalog, far.broker()))
                    .orElseGet(() -> EndpointRow.of(far));
            return passes(sender, filter, catalog)
                    ? Optional.of(placed -> new MessageRow(
                            sender, MessageInfo.Status.IN_TRANSMISSION, placed.message(), placed.size(), far.status()))
                    : Optional.empty();
        });
    }

    private static StoreViews.Filter standIns(StoreViews.Filter filter) {
        UUID handle = filter.handle();
        return new StoreViews.Filter(handle == null ? null : Handles.opposite(handle), null, Set.of(Catalog.ELSEWHERE));
    }

    private static boolean passes(EndpointInfo row, StoreViews.Filter filter, Catalog catalog) {
        return (filter.group() == null || filter.group().equals(row.groupId()))
                && (filter.services().isEmpty()
                        || filter.services().stream().map(catalog::nameOf).anyMatch(row.service()::equals));
    }

    private <T> T reading(Function<StoreTransaction, T> reads) {
        StoreTransaction store = engine.store().begin();
        try {
            return reads.apply(store);
        } finally {
            store.rollback();
        }
    }

    private StoreViews views() {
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
