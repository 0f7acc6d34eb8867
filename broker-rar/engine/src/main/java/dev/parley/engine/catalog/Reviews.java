package dev.parley.engine.catalog;

import dev.parley.engine.catalog.object.DisruptiveChange;
import dev.parley.engine.catalog.object.DisruptiveChange.Kind;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.mailbox.Mailbox;
import java.util.List;
import java.util.function.Predicate;

/**
 * Says for which {@link DisruptiveChange} a dialog or a plain message must have been reviewed. Each answer is the id of
 * a change, or 0 for none. Immutable.
 *
 * <p>A change that cannot affect something does not count for it, so that a DROP does not rewrite the rows of others.
 */
public final class Reviews {
    private final Index<String, Service> services;
    private final List<DisruptiveChange> wide;

    private final int last;
    private final int forDialogs;
    private final int forPlainMessages;

    Reviews(List<DisruptiveChange> changes, Index<String, Service> services) {
        this.services = services;
        wide = changes.stream()
                .filter(change -> change.kind() != Kind.NARROW_DROP)
                .toList();

        last = last(changes, change -> true);
        forDialogs = last(wide, change -> true);
        forPlainMessages = last(wide, change -> change.kind() == Kind.NEW_BROKER);
    }

    /** The last change of any kind. */
    public int last() {
        return last;
    }

    /** The last change that can affect the dialogs of any service. */
    public int forDialogs() {
        return forDialogs;
    }

    /** As {@link #forDialogs}. Only NEW_BROKER affects the plain messages of a service that exists. */
    public int forPlainMessages() {
        return forPlainMessages;
    }

    /** The last change that can affect the dialogs, or the plain messages, of this service or mailbox. */
    public int dueFor(int service, boolean plain) {
        boolean dropped = service < Mailbox.FIRST_ID && service != Catalog.REMOTE_SERVICE_ID && !services.has(service);
        if (dropped || (service == BuiltIn.EVENT_SERVICE_ID && !plain)) {
            return last;
        }
        return plain ? forPlainMessages : forDialogs;
    }

    /** The later changes, but for {@link Kind#NARROW_DROP}, whose effect follows from what the catalog lacks. */
    public List<DisruptiveChange> after(long id) {
        return wide.stream().filter(change -> change.id() > id).toList();
    }

    private static int last(List<DisruptiveChange> changes, Predicate<DisruptiveChange> counts) {
        return changes.stream()
                .filter(counts)
                .mapToInt(DisruptiveChange::id)
                .max()
                .orElse(0);
    }
}
