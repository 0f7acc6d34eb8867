package dev.parley.sqlite.statement;

import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Changes;
import dev.parley.sqlite.statement.Write.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a transaction's changes into statements, staging its large bodies on the way. */
public final class WritePlan {

    private final StagedBodies bodies;
    private final Map<UUID, ConversationEndpoint> asRead;
    private final List<Write> writes = new ArrayList<>();

    /** {@code asRead} has some of the endpoints as they were read under their locks. */
    public WritePlan(LargeBodies largeBodies, Map<UUID, ConversationEndpoint> asRead, boolean prepares) {
        bodies = new StagedBodies(largeBodies, prepares);
        this.asRead = asRead;
    }

    /** The checks of the staged bodies come last, when all messages that share one have been written. */
    public List<Write> writes() {
        List<Write> all = new ArrayList<>(writes);
        bodies.ids().forEach(id -> all.add(Step.DROP_BODY_IF_UNUSED.with(id)));
        return all;
    }

    public void add(Changes changes) {
        changes.added().forEach(this::addEndpoint);
        changes.updated().forEach(this::updateEndpoint);
        changes.moved().forEach(this::moveEndpoint);
        changes.destroyed().forEach(this::destroy);
        changes.counted().forEach(reason -> writes.add(Step.COUNT_REMOVAL.with(reason.name())));
        changes.removed().forEach(this::removeEndpoint);
        changeMessages(changes);
        changes.corrected().forEach(this::correct);
        changes.plainUpdated().forEach(this::updatePlain);
        changes.plainRemoved().forEach(this::removePlain);
        changes.posted()
                .forEach(post -> write(post.plain().handle(), post.plain().box(), post.message(), post.plain()));
        changes.dialogsLeft().forEach(group -> writes.add(Step.CANCEL_REMINDERS.with(group)));
        changes.vacated().forEach(group -> writes.add(Step.DROP_ROWS_IF_EMPTY.with(group)));
        changes.rows().forEach(change -> writes.add(TableStatements.writeOf(change)));
        changes.hidden().forEach(group -> writes.add(Step.HIDE_GROUP.with(group)));
        changes.shown()
                .forEach(group -> writes.addAll(List.of(Step.SHOW_GROUP.with(group), Step.FORGIVE_GROUP.with(group))));
        bodies.flush();
    }

    /** The write of a plain message, given the values of the columns that every message has. */
    public static Write post(PlainMessage plain, List<@Nullable Object> messageColumns) {
        List<@Nullable Object> values = new ArrayList<>(messageColumns);
        Collections.addAll(
                values,
                plain.service(),
                plain.origin(),
                plain.group(),
                plain.priority(),
                orNull(plain.deliverAt()),
                orNull(plain.expiresAt()),
                orNull(plain.dueAt()),
                plain.reviewedFor());
        return new Write(Step.POST_MESSAGE, values);
    }

    private void changeMessages(Changes changes) {
        Set<UUID> takenFrom = new LinkedHashSet<>();
        for (Span span : changes.retained()) {
            writes.add(Step.RETAIN_MESSAGES.with(span.handle(), span.box().code(), span.first(), span.last()));
            takenFrom.add(span.handle());
        }
        for (Span span : changes.taken()) {
            take(span);
            if (span.box() == MessageBox.QUEUE) {
                takenFrom.add(span.handle());
            }
        }
        Set<UUID> reached = new LinkedHashSet<>();
        for (Changes.Put put : changes.put()) {
            put(put);
            if (put.box() == MessageBox.QUEUE && !takenFrom.contains(put.handle())) {
                reached.add(put.handle());
            }
        }
        takenFrom.forEach(handle -> writes.add(Step.FIND_OLDEST.with(handle)));
        reached.forEach(handle -> writes.add(Step.NOTE_ARRIVAL.with(handle)));
    }

    private void moveEndpoint(ConversationEndpoint endpoint) {
        writes.add(Step.MOVE_ENDPOINT.with(endpoint.group(), endpoint.handle()));
        writes.add(Step.FIND_OLDEST.with(endpoint.handle()));
    }

    private void removeEndpoint(UUID handle) {
        Stream.of(Step.REMOVE_ENDPOINT, Step.REMOVE_CHUNKS, Step.REMOVE_MESSAGES)
                .forEach(step -> writes.add(step.with(handle)));
    }

    private void updatePlain(PlainMessage plain) {
        writes.add(Step.MOVE_PLAIN.with(plain.group(), plain.handle()));
        writes.add(Step.REVIEW_PLAIN.with(plain.reviewedFor(), plain.handle()));
    }

    private void removePlain(Changes.RemovePlain removal) {
        writes.add(Step.REMOVE_CHUNKS.with(removal.handle()));
        writes.add(Step.REMOVE_PLAIN.with(removal.handle()));
        Optional.ofNullable(removal.reason()).ifPresent(reason -> writes.add(Step.COUNT_REMOVAL.with(reason.name())));
    }

    private void addEndpoint(ConversationEndpoint endpoint) {
        ConversationEndpoint.Terms terms = endpoint.terms();
        writes.add(Step.ADD_ENDPOINT.with(
                terms.handle(),
                terms.farHandle(),
                terms.conversation(),
                terms.initiator(),
                terms.service(),
                terms.farService(),
                terms.contract(),
                terms.priority(),
                orNull(terms.expiresAt()),
                endpoint.group(),
                endpoint.state().name(),
                endpoint.counters().nextSend(),
                endpoint.counters().nextDelivery(),
                endpoint.counters().nextReceive(),
                orNull(endpoint.schedule().timerAt()),
                orNull(endpoint.schedule().dueAt()),
                orNull(endpoint.schedule().blockedAt()),
                endpoint.schedule().reviewedFor(),
                terms.farBroker(),
                terms.encryption()));
    }

    private void updateEndpoint(ConversationEndpoint endpoint) {
        ConversationEndpoint.Counters counters = endpoint.counters();
        ConversationEndpoint before = asRead.get(endpoint.handle());
        if (before != null && endpoint.onlyAdvances(before)) {
            writes.add(Step.ADVANCE_ENDPOINT.with(
                    counters.nextSend(), counters.nextDelivery(), counters.nextReceive(), endpoint.handle()));
            return;
        }
        ConversationEndpoint.Schedule schedule = endpoint.schedule();
        writes.add(Step.UPDATE_ENDPOINT.with(
                endpoint.state().name(),
                counters.nextSend(),
                counters.nextDelivery(),
                counters.nextReceive(),
                orNull(schedule.timerAt()),
                orNull(schedule.dueAt()),
                orNull(schedule.blockedAt()),
                endpoint.handle()));
        if (schedule.reviewedFor() > 0) {
            writes.add(Step.REVIEW_ENDPOINT.with(schedule.reviewedFor(), endpoint.handle()));
        }
    }

    private void destroy(Changes.Destroy destroy) {
        Span span = destroy.span();
        writes.add(Step.COUNT_MESSAGES.with(
                span.handle(),
                span.box().code(),
                span.first(),
                span.last(),
                destroy.reason().name()));
        take(span);
        if (span.box() == MessageBox.QUEUE) {
            writes.add(Step.FIND_OLDEST.with(span.handle()));
        }
    }

    private void take(Span span) {
        writes.add(Step.TAKE_CHUNKS.with(span.handle(), span.box().code(), span.first(), span.last()));
        writes.add(Step.TAKE_MESSAGES.with(span.handle(), span.box().code(), span.first(), span.last()));
    }

    private void put(Changes.Put put) {
        write(put.handle(), put.box(), put.message(), null);
        if (put.box() == MessageBox.QUEUE && put.message().sequence() < 0) {
            writes.add(Step.NOTE_OVERTAKING.with(put.handle()));
        }
    }

    private void correct(Changes.Put put) {
        long sequence = put.message().sequence();
        Content content = put.message().content();
        Long large = bodies.idOf(content.body());
        writes.add(Step.TAKE_CHUNKS.with(put.handle(), put.box().code(), sequence, sequence));
        writes.add(Step.CORRECT_MESSAGE.with(
                put.handle(), sequence, large, large == null ? content.body() : null, content.size()));
    }

    private void write(UUID handle, MessageBox box, Message message, @Nullable PlainMessage plain) {
        byte[] body = message.content().body();
        Long large = bodies.idOf(body);
        HeaderKeys keys = HeaderKeys.of(box, handle, message.sequence(), message.content());
        Write put = Step.PUT_MESSAGE.with(
                handle,
                box.code(),
                message.sequence(),
                message.kind().name(),
                message.label().type(),
                message.label().validation().name(),
                message.enqueuedAt(),
                message.content().size(),
                large,
                message.content().envelope(),
                large == null ? body : null,
                keys.correlation(),
                keys.id());
        writes.add(plain == null ? put : post(plain, put.parameters()));
    }

    // NEVER is stored as null, which keeps the row out of the partial indexes.
    private static @Nullable Long orNull(long time) {
        return time == ConversationEndpoint.NEVER ? null : time;
    }
}
