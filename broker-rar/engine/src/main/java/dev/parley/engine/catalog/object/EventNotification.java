package dev.parley.engine.catalog.object;

import dev.parley.engine.catalog.name.Name;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;

/** A subscription of a service, which need not exist yet, to the events of a queue. */
public record EventNotification(int id, Name name, int queue, Set<Event> events, String service, boolean fanIn)
        implements CatalogObject {

    /** The high 64 bits of the id of every notification's conversation group. No generated UUID has them. */
    private static final long GROUPS = 0x5041524C_45590000L;

    /** What can happen to a queue. */
    public enum Event {
        BROKER_QUEUE_DISABLED,
        QUEUE_ACTIVATION
    }

    /** Names are unique for each queue. */
    public record Key(int queue, Name name) {
        @Override
        public String toString() {
            return name + " on this queue";
        }
    }

    public EventNotification {
        events = Set.copyOf(events);
    }

    public Key key() {
        return new Key(queue, name);
    }

    /** The group that holds the notification's dialog. */
    public UUID group() {
        return new UUID(GROUPS, id);
    }

    /** The id of the notification that owns a group. Empty for any other group. */
    public static OptionalInt idOf(UUID group) {
        return group.getMostSignificantBits() == GROUPS
                ? OptionalInt.of((int) group.getLeastSignificantBits())
                : OptionalInt.empty();
    }
}
