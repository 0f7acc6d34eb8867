package dev.parley.engine.work;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Removal;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTransaction.WantedKey;
import dev.parley.engine.table.ContestedPostRow;
import dev.parley.engine.table.DeduplicationKeyRow;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.undo.UndoLog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plain messages that a transaction has sent. Sending takes no lock.
 *
 * <p>Deduplication keys are locked only as the transaction commits. A post whose key is busy then is stored as contested, and the sweeper
 * decides it. So no sender waits for another, even for one that is in doubt.
 */
public final class PendingSends {

    private record Post(
            PlainSend send,
            Message message,
            int reviewedFor,
            @Nullable WantedKey key) {}

    private final List<Post> posts = new ArrayList<>();

    /** By handle. An entry is empty once its reminder has been cancelled. */
    private final Map<UUID, Optional<Changes.Post>> reminders = new LinkedHashMap<>();

    private final UndoLog undo;

    PendingSends(UndoLog undo) {
        this.undo = undo;
    }

    public void add(PlainSend send, Message.Label label, Content content, long now, Catalog catalog) {
        PlainSend.Key key = send.key();
        long window = key == null
                ? 0
                : TimeUnit.SECONDS.toMillis(catalog.queueOf(send.service()).deduplicationWindow());
        WantedKey wanted = key == null
                ? null
                : new WantedKey(
                        new DeduplicationKeyRow(
                                DeduplicationKeyRow.idOf(catalog.options().instance(), send.service(), key.text()),
                                key.sentAt() + window),
                        key.sentAt());
        undo.append(
                posts,
                new Post(
                        send,
                        new Message(0, label, content, now),
                        catalog.reviews().forPlainMessages(),
                        wanted));
    }

    public void addReminder(Changes.Post reminder) {
        undo.put(reminders, reminder.plain().handle(), Optional.of(reminder));
    }

    /** Whether this transaction has set the reminder. */
    public boolean hasReminder(UUID handle) {
        return reminders.getOrDefault(handle, Optional.empty()).isPresent();
    }

    /** Returns false unless this transaction has set the reminder. */
    public boolean removeReminder(UUID handle) {
        boolean set = hasReminder(handle);
        if (set) {
            undo.put(reminders, handle, Optional.empty());
        }
        return set;
    }

    /** Returns the services that they reach. */
    Set<Integer> writeTo(Changes changes, Removals removals, UnitOfWork unit) {
        reminders.values().forEach(reminder -> reminder.ifPresent(changes.posted()::add));
        if (posts.isEmpty()) {
            return Set.of();
        }
        Set<Integer> reached = new HashSet<>();
        KeyDecisions keys = new KeyDecisions(
                unit.store(),
                posts.stream().flatMap(post -> Stream.ofNullable(post.key())).toList(),
                unit.now());
        for (Post post : posts) {
            Changes.Post stored = post.send().toPost(post.message(), post.reviewedFor(), unit.newId());
            if (post.key() == null || goesThrough(post.key(), stored, keys, changes, removals)) {
                changes.posted().add(stored);
                reached.add(post.send().service());
            }
        }
        return reached;
    }

    private static boolean goesThrough(
            WantedKey key, Changes.Post post, KeyDecisions keys, Changes changes, Removals removals) {
        KeyDecisions.Decision decision = keys.decide(key);
        switch (decision) {
            case FIRST -> changes.rows().add(RowChange.put(key.row()));
            case EARLIER -> {}
            case DUPLICATE -> removals.destroy(post.message(), Removal.DUPLICATE);
            case CONTESTED ->
                changes.rows()
                        .add(RowChange.put(ContestedPostRow.of(key.row(), key.at(), post.plain(), post.message())));
        }
        return decision == KeyDecisions.Decision.FIRST || decision == KeyDecisions.Decision.EARLIER;
    }
}
