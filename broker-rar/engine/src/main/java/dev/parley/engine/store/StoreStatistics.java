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
 * How much a store holds, from tallies that every commit keeps. Mailboxes come and go, so they are all counted as the
 * service {@code Mailbox.FIRST_ID}.
 *
 * @param removals how many messages have been set aside or destroyed since the store was made; none has no entry
 * @param heads among them is the oldest message of each service in {@link MessageBox#QUEUE} and {@link MessageBox#TRANSMISSION}
 */
public record StoreStatistics(
        List<Messages> messages, List<Endpoints> endpoints, Map<Removal, Long> removals, List<Head> heads) {

    /** In a stored tally, the code in place of a box's for endpoints. */
    public static final int ENDPOINTS = -1;

    /** In a stored tally, the code in place of a box's for a {@link Removal}, whose name is the label. Its service is 0. */
    public static final int REMOVALS = -2;

    /** In a stored tally, the label of the Errors at {@link Message#FAR_ERROR}. */
    public static final String FAR_ERROR = "FAR_ERROR";

    /**
     * How many have entered and left a box since the store was made.
     *
     * @param farError whether they lie at {@link Message#FAR_ERROR}
     */
    public record Messages(int service, MessageBox box, MessageKind kind, boolean farError, long added, long removed) {

        public long count() {
            return added - removed;
        }
    }

    /** How many are stored with this state. */
    public record Endpoints(int service, DialogState state, long count) {}

    /** A message that may be the oldest of its service and box. */
    public record Head(int service, MessageBox box, long enqueuedAt) {}

    /** Nothing yet, with lists to add to. */
    public StoreStatistics() {
        this(new ArrayList<>(), new ArrayList<>(), new EnumMap<>(Removal.class), new ArrayList<>());
    }

    /** Adds a stored tally, whose label is otherwise the name of a message's kind or of an endpoint's state. */
    public void addTally(int service, int box, String label, long added, long removed) {
        if (box == REMOVALS) {
            removals.put(Removal.valueOf(label), added);
        } else if (box == ENDPOINTS) {
            endpoints.add(new Endpoints(service, DialogState.valueOf(label), added - removed));
        } else {
            boolean farError = label.equals(FAR_ERROR);
            MessageKind kind = farError ? MessageKind.ERROR : MessageKind.valueOf(label);
            messages.add(new Messages(service, MessageBox.of(box), kind, farError, added, removed));
        }
    }

    public void addHead(int service, int box, long enqueuedAt) {
        heads.add(new Head(Math.min(service, Mailbox.FIRST_ID), MessageBox.of(box), enqueuedAt));
    }
}
