package dev.parley.tsql.session;

import dev.parley.admin.DialogQuery;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.model.Handles;
import dev.parley.engine.view.Views;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The dialogs that a session and its procedures have begun. Every other message belongs to an application. */
public final class SessionDialogs {
    /** About as many rows can be read in the time of one more query. */
    private static final long ROWS_PER_QUERY = 10;

    private static final Comparator<MessageInfo> BEST_FIRST = Comparator.<MessageInfo>comparingInt(
                    message -> -message.endpoint().priority())
            .thenComparingLong(MessageInfo::queuingOrder);

    private final Views views;
    private final Set<UUID> conversations = new HashSet<>();
    private final Set<UUID> handles = new HashSet<>();
    private final Map<QualifiedName, Deque<UUID>> listed = new HashMap<>();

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

    /**
     * A waiting message of theirs that passes the test. The dialogs of the last listing go first, so that a queue is not listed
     * again for each message.
     */
    Optional<MessageInfo> next(QualifiedName queue, Predicate<MessageInfo> test) {
        DialogQuery<MessageInfo> messages = messagesIn(queue);
        Deque<UUID> known = listed.computeIfAbsent(queue, unused -> new ArrayDeque<>());
        return first(known, messages, test).or(() -> {
            known.addAll(handlesOf(all(messages)));
            return first(known, messages, test);
        });
    }

    DialogQuery<MessageInfo> messagesIn(QualifiedName queue) {
        return views.queue(queue.toString()).withoutBodies();
    }

    /** Their handles that these messages wait for, in the order of RECEIVE. */
    List<UUID> handlesOf(Stream<MessageInfo> messages) {
        return messages.filter(this::isOwnAndReady)
                .sorted(BEST_FIRST)
                .map(message -> message.endpoint().handle())
                .distinct()
                .toList();
    }

    /** Removes the handles that it passes over. */
    private Optional<MessageInfo> first(
            Deque<UUID> known, DialogQuery<MessageInfo> messages, Predicate<MessageInfo> test) {
        for (; !known.isEmpty(); known.removeFirst()) {
            Optional<MessageInfo> found = messages.onDialog(known.getFirst()).stream()
                    .filter(this::isOwnAndReady)
                    .filter(test)
                    .findFirst();
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** A short queue is read whole, and a long one dialog by dialog, so that an application's backlog is never read. */
    private Stream<MessageInfo> all(DialogQuery<MessageInfo> messages) {
        long most = ROWS_PER_QUERY * conversations.size();
        List<MessageInfo> front = messages.stream().limit(most + 1).toList();
        return front.size() <= most
                ? front.stream()
                : conversations.stream().flatMap(id -> messages.ofConversation(id).stream());
    }

    private boolean isOwnAndReady(MessageInfo message) {
        return message.status() == MessageInfo.Status.READY
                && includes(message.endpoint().handle());
    }
}
