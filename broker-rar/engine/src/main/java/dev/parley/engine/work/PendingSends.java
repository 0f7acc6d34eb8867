package dev.parley.engine.work;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.store.Changes;
import dev.parley.engine.undo.UndoLog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/** The plain messages that a transaction has sent. Sending takes no lock. */
public final class PendingSends {

    private record Post(PlainSend send, Message message, int reviewedFor) {}

    private final List<Post> posts = new ArrayList<>();
    private final UndoLog undo;

    PendingSends(UndoLog undo) {
        this.undo = undo;
    }

    public void add(PlainSend send, Message.Label label, Content content, long now, Catalog catalog) {
        undo.append(
                posts,
                new Post(
                        send,
                        new Message(0, label, content, now),
                        catalog.reviews().forPlainMessages()));
    }

    /** Returns the services that they reach. */
    Set<Integer> writeTo(Changes changes, Supplier<UUID> ids) {
        Set<Integer> reached = new HashSet<>();
        for (Post post : posts) {
            changes.posted().add(post.send().toPost(post.message(), post.reviewedFor(), ids.get()));
            reached.add(post.send().service());
        }
        return reached;
    }
}
