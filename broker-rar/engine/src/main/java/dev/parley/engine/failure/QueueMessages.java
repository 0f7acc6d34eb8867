package dev.parley.engine.failure;

import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoreViews.Placed;
import dev.parley.engine.table.ParkedGroupRow;
import dev.parley.engine.table.Tables;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The messages that wait for some services, without their bodies. They are read as they are needed, in bounded memory. */
public record QueueMessages(StoreReads reads, Set<Integer> services) {

    private static final int PAGE = 500;
    private static final int SORTED_AT_ONCE = 20_000;
    private static final Set<MessageBox> QUEUED = Set.of(MessageBox.QUEUE);

    /** Reads the page after a row, or the first page. */
    interface Pages<T> {
        List<T> read(@Nullable T last);
    }

    /** Every message, by its handle and then in the order of its dialog. */
    public Stream<Placed> byHandle() {
        return byHandle(new StoreViews.Filter(null, null, services), Set.of(MessageBox.QUEUE, MessageBox.DELAYED));
    }

    /** The plain messages, each group's in the order in which they would be received. */
    public Stream<Placed> plainInOrder() {
        // A repair can unpark a group, whose remaining messages must then not be listed again.
        Set<UUID> listed = new HashSet<>();
        Stream<Placed> parked = Stream.generate(new ParkedPages(listed))
                .takeWhile(page -> !page.isEmpty())
                .flatMap(List::stream);
        Stream<Placed> ready = pages(this::readyAfter)
                .filter(placed -> !placed.dialog().parked()
                        && !listed.contains(placed.dialog().endpoint().group()));
        Stream<Placed> delayed = byHandle().filter(placed -> placed.box() == MessageBox.DELAYED);
        return Stream.concat(parked, Stream.concat(ready, delayed)).filter(QueueMessages::isPlain);
    }

    public Stream<Placed> ofDialog(UUID handle) {
        return byHandle(new StoreViews.Filter(handle, null, services), QUEUED);
    }

    public static boolean isPlain(Placed placed) {
        return placed.dialog().plain() != null;
    }

    static Stream<ParkedGroupRow> parkedGroups(StoreReads reads) {
        // Each row has a stack trace.
        return pages(
                last -> reads.views().rows(Tables.PARKED_GROUP, last == null ? null : last.id(), Budget.of(PAGE / 2)));
    }

    /** The stores keep no order for a parked group, so it is sorted here, a part at a time. The last page is empty. */
    private final class ParkedPages implements Supplier<List<Placed>> {

        private final Iterator<ParkedGroupRow> groups = parkedGroups(reads).iterator();
        private final Set<UUID> listed;
        private @Nullable UUID unfinished;
        private Rank after = Rank.FIRST;

        ParkedPages(Set<UUID> listed) {
            this.listed = listed;
        }

        @Override
        public List<Placed> get() {
            List<Placed> page = List.of();
            while (page.isEmpty() && (unfinished != null || groups.hasNext())) {
                UUID group = unfinished != null ? unfinished : groups.next().id();
                page = firstOf(group);
                boolean full = page.size() == SORTED_AT_ONCE;
                unfinished = full ? group : null;
                after = full ? page.get(SORTED_AT_ONCE - 1).rank() : Rank.FIRST;
                if (page.size() > 1) {
                    listed.add(group);
                }
            }
            return page;
        }

        private List<Placed> firstOf(UUID group) {
            NavigableMap<Rank, Placed> first = new TreeMap<>();
            byHandle(new StoreViews.Filter(null, group, services), QUEUED)
                    .filter(placed -> isPlain(placed) && after.isBefore(placed.rank()))
                    .forEach(placed -> {
                        first.put(placed.rank(), placed);
                        if (first.size() > SORTED_AT_ONCE) {
                            first.pollLastEntry();
                        }
                    });
            return List.copyOf(first.values());
        }
    }

    private List<Placed> readyAfter(@Nullable Placed last) {
        return services.isEmpty()
                ? List.of()
                : reads.read(store -> store.waiting(services, last == null ? Rank.FIRST : last.rank(), PAGE));
    }

    private Stream<Placed> byHandle(StoreViews.Filter filter, Set<MessageBox> boxes) {
        // To the store, no services would mean all.
        return services.isEmpty()
                ? Stream.empty()
                : pages(last -> reads.views()
                        .messages(
                                filter,
                                boxes,
                                last == null ? StoreViews.Place.START : last.place(),
                                Budget.of(PAGE),
                                false));
    }

    /** Reads each page when it is reached, from the last row of the one before, until one is empty. */
    static <T> Stream<T> pages(Pages<T> after) {
        return Stream.iterate(List.<T>of(), page -> after.read(page.isEmpty() ? null : page.get(page.size() - 1)))
                .skip(1)
                .takeWhile(page -> !page.isEmpty())
                .flatMap(List::stream);
    }
}
