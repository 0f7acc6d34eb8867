package dev.parley.tsql.session;

import dev.parley.admin.DialogQuery;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.model.Handles;
import dev.parley.engine.view.Views;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The dialogs that a session and its procedures have begun. Every other message belongs to an application. */
public final class SessionDialogs {
    private final Views views;
    private final Set<UUID> conversations = new HashSet<>();
    private final Set<UUID> handles = new HashSet<>();

    public SessionDialogs(Views views) {
        this.views = views;
    }

    public void add(DialogFacts begun) {
        conversations.add(begun.conversation());
        handles.addAll(Handles.allOf(begun.conversation()));
    }

    boolean isEmpty() {
        return conversations.isEmpty();
    }

    /** Whether the handle is that of either side of one of them. */
    boolean includes(UUID handle) {
        return handles.contains(handle);
    }

    /** Their committed messages that wait in a queue, with no bodies and in no order. */
    Stream<MessageInfo> waitingIn(QualifiedName queue) {
        DialogQuery<MessageInfo> all = views.queue(queue.toString()).withoutBodies();
        // A short queue is read whole. A long one is read dialog by dialog, so that an application's backlog costs
        // nothing.
        List<MessageInfo> front = all.stream().limit(conversations.size() + 1L).toList();
        Stream<MessageInfo> own = front.size() <= conversations.size()
                ? front.stream()
                        .filter(message ->
                                conversations.contains(message.endpoint().conversationId()))
                : conversations.stream().flatMap(id -> all.ofConversation(id).stream());
        return own.filter(message -> message.status() == MessageInfo.Status.READY);
    }
}
