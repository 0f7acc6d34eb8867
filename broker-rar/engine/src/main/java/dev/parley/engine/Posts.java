package dev.parley.engine;

import dev.parley.DialogState;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.SharedGroups;
import dev.parley.engine.store.StoreViews;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The one-shots that a transaction has sent. Sending takes no lock. */
final class Posts {

    private record Post(OneShot shot, Message message, int reviewedFor) {}

    private final List<Post> posts = new ArrayList<>();

    Posts copy() {
        Posts copy = new Posts();
        copy.posts.addAll(posts);
        return copy;
    }

    void add(OneShot shot, Message.Label label, Content content, long now, Catalog catalog) {
        posts.add(new Post(shot, new Message(0, label, content, now), catalog.lastUpheaval()));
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

    static void write(OneShot shot, Message message, int reviewedFor, Changes changes, Engine engine) {
        UUID handle = OneShot.handleFrom(engine.newId());
        // Even if it is due by now, as an earlier one may still be waiting for the sweeper.
        boolean delayed = shot.dueAt() > 0;
        long timerAt = delayed ? shot.dueAt() : Endpoint.NEVER;
        changes.added()
                .add(new Endpoint(
                        new Endpoint.Terms(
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
                        Endpoint.Counters.ZERO,
                        new Endpoint.Schedule(
                                timerAt, Math.min(timerAt, shot.expiresAt()), Endpoint.NEVER, reviewedFor)));
        changes.put().add(new Changes.Put(delayed ? Box.DELAYED : Box.QUEUE, handle, message));
    }
}
