package dev.parley.engine.store;

import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.Table;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Pages of what is committed, read with no lock. Ids are in the order of their bytes. Thread-safe. */
public interface StoreViews {

    /**
     * Which endpoints count. Null, or an empty set, means any.
     *
     * @param farService only for remote endpoints, whose far service is one of this broker's
     */
    record Filter(
            Set<UUID> handles,
            @Nullable UUID group,
            Set<Integer> services,
            @Nullable String farService) {
        public static final Filter ALL = new Filter(null, null, Set.of());

        public Filter(@Nullable UUID handle, @Nullable UUID group, Set<Integer> services) {
            this(handle == null ? Set.of() : Set.of(handle), group, services, null);
        }

        /** Whether the filter restricts nothing but the services. */
        public boolean isWide() {
            return handles.isEmpty() && group == null && farService == null;
        }
    }

    /** The key of a stored message. */
    record Place(UUID handle, MessageBox box, long sequence) {
        /** Before every message. */
        public static final Place START = new Place(FIRST, MessageBox.QUEUE, Long.MIN_VALUE);
    }

    /** A message with its endpoint, and the size of its body. */
    record Placed(StoredDialog dialog, MessageBox box, Message message, long size) {
        public Rank rank() {
            return new Rank(dialog.endpoint().terms().priority(), message.arrival());
        }

        public Place place() {
            return new Place(dialog.endpoint().handle(), box, message.sequence());
        }
    }

    /** A row whose column {@code body} was not read, and is empty. */
    record Bodiless<T extends Row>(T row, int bodySize) {}

    /** A conversation group. */
    record Group(UUID id, int service) {}

    /** An id before all those of endpoints and rows. */
    UUID FIRST = new UUID(0, 0);

    /** The cost does not grow with the number of messages or dialogs. */
    StoreStatistics statistics();

    /** Plain messages are no dialogs, and are left out. */
    List<StoredDialog> dialogs(Filter filter, UUID after, int limit);

    /** As {@link #dialogs}, for the plain messages. */
    List<StoredDialog> plainMessages(Filter filter, UUID after, int limit);

    /** Without {@code bodies}, each body is empty and uses none of the budget's bytes. */
    List<Placed> messages(Filter filter, Set<MessageBox> boxes, Place after, Budget budget, boolean bodies);

    /** An application may choose any id for a group, so the first page is after null. */
    List<Group> groups(@Nullable UUID after, int limit);

    /** Only the columns of bytes count towards the budget. */
    <T extends Row> List<T> rows(Table<T> table, @Nullable UUID after, Budget budget);

    /** For a table that has a column {@code body}. */
    <T extends Row> List<Bodiless<T>> rowsWithoutBodies(Table<T> table, @Nullable UUID after, int limit);
}
