package dev.parley.engine.store;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * How much a store holds, from tallies (stored counters) that every commit updates. Mailboxes come and go, so they are
 * all counted as the service {@code Mailbox.FIRST_ID}.
 *
 * @param removals how many messages have been set aside or destroyed since the store was made; a reason with no message
 *     has no entry
 * @param heads candidates that include the oldest message of each service in {@link MessageBox#QUEUE} and
 *     {@link MessageBox#TRANSMISSION}
 */
public record StoreStatistics(
        List<Messages> messages, List<Endpoints> endpoints, Map<Removal, Long> removals, List<Head> heads) {

    /** The value in a tally's box column if it counts endpoints. */
    public static final int ENDPOINTS = -1;

    /**
     * The value in a tally's box column if it counts a {@link Removal}. The label is the reason's name, and the service
     * is 0.
     */
    public static final int REMOVALS = -2;

    /** In a stored tally, the label of the Errors at {@link Message#FAR_ERROR}. */
    public static final String FAR_ERROR = "FAR_ERROR";

    /**
     * How many messages have entered and left a box since the store was made.
     *
     * @param farError whether they lie at {@link Message#FAR_ERROR}
     * @param bytes the size of those that are there now, bodies and envelopes together
     */
    public record Messages(
            int service, MessageBox box, MessageKind kind, boolean farError, long added, long removed, long bytes) {

        public long count() {
            return added - removed;
        }
    }

    /** How many endpoints of a service are stored with this state. */
    public record Endpoints(int service, DialogState state, long count) {}

    /** A message that may be the oldest of its service and box. */
    public record Head(int service, MessageBox box, long enqueuedAt) {}

    /** Empty statistics, to which a store adds. */
    public StoreStatistics() {
        this(new ArrayList<>(), new ArrayList<>(), new EnumMap<>(Removal.class), new ArrayList<>());
    }

    /**
     * Adds a stored tally. Its label is the name of a removal reason, an endpoint state or a message kind, or
     * {@link #FAR_ERROR}.
     */
    public void addTally(int service, int box, String label, long added, long removed, long bytes) {
        if (box == REMOVALS) {
            removals.put(Removal.valueOf(label), added);
        } else if (box == ENDPOINTS) {
            endpoints.add(new Endpoints(service, DialogState.valueOf(label), added - removed));
        } else {
            boolean farError = label.equals(FAR_ERROR);
            MessageKind kind = farError ? MessageKind.ERROR : MessageKind.valueOf(label);
            messages.add(new Messages(service, MessageBox.of(box), kind, farError, added, removed, bytes));
        }
    }

    public void addHead(int service, int box, long enqueuedAt) {
        heads.add(new Head(Math.min(service, Mailbox.FIRST_ID), MessageBox.of(box), enqueuedAt));
    }
}
