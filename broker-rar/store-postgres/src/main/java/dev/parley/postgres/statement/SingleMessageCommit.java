package dev.parley.postgres.statement;

import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Changes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** Recognises the commits that the function {@code commit_single_message} can write, at half the cost of the general calls. */
public final class SingleMessageCommit {
    private SingleMessageCommit() {}

    /** The function's arguments; empty if the changes need the general calls. */
    public static Optional<List<Object>> of(Changes changes, Function<UUID, ConversationEndpoint> asRead) {
        List<Changes.Put> put = changes.put();
        if (changes.updated().size() != 1
                || put.size() > 1
                || changes.size() != 1 + changes.taken().size() + put.size()) {
            return Optional.empty();
        }
        ConversationEndpoint after = changes.updated().get(0);
        ConversationEndpoint before = asRead.apply(after.handle());
        long next = before.counters().nextReceive();
        long received = after.counters().nextReceive() - next;
        boolean fits = after.onlyAdvances(before)
                && received <= 1
                && changes.taken()
                        .equals(
                                received == 1
                                        ? List.of(new Span(MessageBox.QUEUE, after.handle(), next, next))
                                        : List.of())
                && (put.isEmpty() || put.get(0).box() == MessageBox.QUEUE);
        return fits ? Optional.of(arguments(before, after.counters(), put)) : Optional.empty();
    }

    private static List<Object> arguments(
            ConversationEndpoint before, ConversationEndpoint.Counters after, List<Changes.Put> puts) {
        List<Object> arguments = new ArrayList<>();
        Collections.addAll(
                arguments,
                before.handle(),
                before.counters().nextSend(),
                before.counters().nextReceive(),
                after.nextSend(),
                after.nextDelivery(),
                after.nextReceive());
        for (Changes.Put put : puts) {
            Message message = put.message();
            Collections.addAll(
                    arguments,
                    put.handle(),
                    message.sequence(),
                    message.kind().name(),
                    message.label().type(),
                    message.label().validation().name(),
                    message.enqueuedAt(),
                    message.content().envelope(),
                    message.content().body());
            HeaderKeys keys = Calls.keysOf(put);
            if (!keys.equals(HeaderKeys.NONE)) {
                arguments.add(keys.correlation());
                arguments.add(keys.id());
            }
        }
        return arguments;
    }
}
