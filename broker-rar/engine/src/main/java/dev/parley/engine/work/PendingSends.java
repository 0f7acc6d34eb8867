package dev.parley.engine.work;

import dev.parley.DialogState;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.SharedGroups;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreViews;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The one-shots that a transaction has sent. Sending takes no lock. */
public final class PendingSends {

    private record Post(PlainSend shot, Message message, int reviewedFor) {}

    private final List<Post> posts = new ArrayList<>();

    PendingSends copy() {
        PendingSends copy = new PendingSends();
        copy.posts.addAll(posts);
        return copy;
    }

    public void add(PlainSend shot, Message.Label label, Content content, long now, Catalog catalog) {
        posts.add(new Post(shot, new Message(0, label, content, now), catalog.lastDisruptiveChange()));
    }

    /** Returns the services that they reach. */
    Set<Integer> writeTo(Changes changes, Engine engine) {
        Set<Integer> reached = new HashSet<>();
        for (Post post : posts) {
            write(post.shot(), post.message(), post.reviewedFor(), changes, engine);
            reached.add(post.shot().service());
        }
        return reached;
    }

    public static void write(PlainSend shot, Message message, int reviewedFor, Changes changes, Engine engine) {
        UUID handle = PlainSend.handleFrom(engine.newId());
        // Even if it is due by now, as an earlier one may still be waiting for the sweeper.
        boolean delayed = shot.dueAt() > 0;
        long timerAt = delayed ? shot.dueAt() : ConversationEndpoint.NEVER;
        changes.added()
                .add(new ConversationEndpoint(
                        new ConversationEndpoint.Terms(
                                handle,
                                StoreViews.FIRST,
                                handle,
                                false,
                                shot.service(),
                                shot.origin(),
                                null,
                                BuiltIn.DEFAULT_CONTRACT,
                                shot.priority(),
                                shot.expiresAt(),
                                false),
                        shot.group() == null ? handle : SharedGroups.of(shot.service(), shot.group()),
                        DialogState.DISCONNECTED_INBOUND,
                        ConversationEndpoint.Counters.ZERO,
                        new ConversationEndpoint.Schedule(
                                timerAt,
                                Math.min(timerAt, shot.expiresAt()),
                                ConversationEndpoint.NEVER,
                                reviewedFor)));
        changes.put().add(new Changes.Put(delayed ? MessageBox.DELAYED : MessageBox.QUEUE, handle, message));
    }
}
