package dev.parley.engine.view;

import dev.parley.admin.DialogQuery;
import dev.parley.admin.Query;
import dev.parley.engine.catalog.Index;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.model.Handles;
import dev.parley.engine.store.StoreViews;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query over dialogs or their messages, with its filters so far.
 *
 * @param filter null once the filters exclude each other
 */
record DialogRows<T>(Views views, Source<T> source, StoreViews.@Nullable Filter filter, boolean bodies)
        implements DialogQuery<T> {

    interface Source<T> {
        Query<T> of(StoreViews.Filter filter, boolean bodies);
    }

    DialogRows(Views views, Source<T> source) {
        this(views, source, StoreViews.Filter.ALL, true);
    }

    @Override
    public DialogQuery<T> onDialog(UUID handle) {
        ArgumentChecks.given(handle, "conversation handle");
        return among(Set.of(handle));
    }

    @Override
    public DialogQuery<T> ofConversation(UUID conversation) {
        ArgumentChecks.given(conversation, "conversation id");
        return among(Handles.isPlain(conversation) ? Set.of(conversation) : Handles.allOf(conversation));
    }

    @Override
    public DialogQuery<T> inGroup(UUID group) {
        ArgumentChecks.given(group, "conversation group id");
        return with(
                filter == null || excludes(filter.group(), group)
                        ? null
                        : new StoreViews.Filter(filter.handles(), group, filter.services(), null));
    }

    @Override
    public DialogQuery<T> ofService(String name) {
        ArgumentChecks.given(name, "service name");
        Index<String, Service> services = views.catalogNow().services();
        return within(Set.of(
                services.require(name, ErrorNumber.NO_SUCH_SERVICE, "service").id()));
    }

    @Override
    public DialogQuery<T> withoutBodies() {
        return new DialogRows<>(views, source, filter, false);
    }

    @Override
    public Page<T> page(int size) {
        return query().page(size);
    }

    @Override
    public Page<T> page(int size, String next) {
        return query().page(size, next);
    }

    @Override
    public Stream<T> stream() {
        return query().stream();
    }

    DialogRows<T> within(Set<Integer> services) {
        Set<Integer> left = filter == null ? Set.of() : narrowed(filter.services(), services);
        return with(
                filter == null || left.isEmpty()
                        ? null
                        : new StoreViews.Filter(filter.handles(), filter.group(), left, null));
    }

    private DialogRows<T> among(Set<UUID> handles) {
        Set<UUID> left = filter == null ? Set.of() : narrowed(filter.handles(), handles);
        return with(
                filter == null || left.isEmpty()
                        ? null
                        : new StoreViews.Filter(left, filter.group(), filter.services(), null));
    }

    private static <K> Set<K> narrowed(Set<K> earlier, Set<K> wanted) {
        Set<K> left = new HashSet<>(wanted);
        if (!earlier.isEmpty()) {
            left.retainAll(earlier);
        }
        return left;
    }

    private Query<T> query() {
        return filter != null
                ? source.of(filter, bodies)
                : new Paged<>((after, size) -> new Paged.Rows<>(List.of(), Optional.empty()));
    }

    private DialogRows<T> with(StoreViews.@Nullable Filter narrowed) {
        return new DialogRows<>(views, source, narrowed, bodies);
    }

    private static boolean excludes(@Nullable UUID earlier, UUID wanted) {
        return earlier != null && !earlier.equals(wanted);
    }
}
