package dev.parley.engine.catalog.object;

import dev.parley.engine.catalog.name.QualifiedName;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A place for one-shots that no script defines: a temporary queue, or a subscription to a topic. It stands in for a
 * service, and when it goes no dialog needs reviewing.
 *
 * @param name unique among mailboxes
 * @param terms what its user wants kept with it, such as a selector
 * @param durable whether it outlasts its holders
 * @param holders the running nodes that are using it
 * @param creator the id of the user that it belongs to; null if that was not recorded when it was made
 */
public record Mailbox(
        int id,
        String name,
        @Nullable String topic,
        Map<String, String> terms,
        boolean durable,
        Set<UUID> holders,
        @Nullable Integer creator)
        implements CatalogObject {

    /** Their ids are drawn at random from here up, as they come and go too often to be counted. */
    public static final int FIRST_ID = 1 << 30;

    /** The queue that they all behave as if they were on. No statement can name it. */
    public static final Queue QUEUE =
            Queue.withDefaults(4, new QualifiedName("sys", "mailboxes")).with(PoisonHandling.DEAD_LETTERING);

    public Mailbox {
        terms = Map.copyOf(terms);
        holders = Set.copyOf(holders);
    }

    /** One with no creator. */
    public Mailbox(
            int id,
            String name,
            @Nullable String topic,
            Map<String, String> terms,
            boolean durable,
            Set<UUID> holders) {
        this(id, name, topic, terms, durable, holders, null);
    }

    public Mailbox withId(int changed) {
        return new Mailbox(changed, name, topic, terms, durable, holders, creator);
    }

    public Mailbox withHolders(Set<UUID> changed) {
        return new Mailbox(id, name, topic, terms, durable, changed, creator);
    }

    /** With or without this node among its holders. */
    public Mailbox withHolder(UUID node, boolean holding) {
        Set<UUID> changed = new HashSet<>(holders);
        if (holding) {
            changed.add(node);
        } else {
            changed.remove(node);
        }
        return withHolders(changed);
    }

    public Mailbox withCreator(@Nullable Integer user) {
        return new Mailbox(id, name, topic, terms, durable, holders, user);
    }
}
