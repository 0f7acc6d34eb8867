package dev.parley.admin.http.view;

import dev.parley.MessageKind;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Puts the messages of some dialogs in the order in which they were sent. It goes by the store's arrival numbers and by each
 * sender's sequence numbers, because times are too coarse and come from several clocks.
 */
final class GroupTimeline {

    /** What one side of a dialog sends. */
    record Flow(UUID conversation, boolean fromInitiator) {}

    /**
     * One message, or a run of messages that are not at hand.
     *
     * @param message null for such a run
     * @param sequence that of the first
     */
    record Step(Flow flow, @Nullable MessageInfo message, long sequence, long count, long order) {

        boolean is(MessageKind kind) {
            return message != null && message.kind() == kind;
        }

        /** The step as the API gives it. {@code shortened} are the dialogs that have more messages than were read. */
        Map<String, Object> fields(List<MessageInfo> messages, Set<UUID> shortened) {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("conversation", flow.conversation());
            fields.put("fromInitiator", flow.fromInitiator());
            if (message != null) {
                fields.put("message", messages.indexOf(message));
            } else {
                fields.put(shortened.contains(flow.conversation()) ? "omitted" : "gone", count);
            }
            return fields;
        }
    }

    private final List<Step> steps = new ArrayList<>();
    private final List<Step> openings = new ArrayList<>();

    private GroupTimeline() {}

    /** {@code sides} are in the order in which their dialogs were begun. */
    static List<Step> of(List<EndpointInfo> sides, List<MessageInfo> messages) {
        Map<Flow, NavigableMap<Long, List<MessageInfo>>> copies = new LinkedHashMap<>();
        for (EndpointInfo side : sides) {
            copies.put(new Flow(side.conversationId(), true), new TreeMap<>());
            copies.put(new Flow(side.conversationId(), false), new TreeMap<>());
        }
        for (MessageInfo message : messages) {
            Flow flow = new Flow(
                    message.endpoint().conversationId(), message.endpoint().isInitiator() == isOutgoing(message));
            // An Error has its place in the sender's sequence only until it is delivered.
            long sequence = message.kind() == MessageKind.ERROR && isOutgoing(message)
                    ? Message.FAR_ERROR
                    : message.sequenceNumber();
            copies.computeIfAbsent(flow, unused -> new TreeMap<>())
                    .computeIfAbsent(sequence, unused -> new ArrayList<>())
                    .add(message);
        }
        GroupTimeline timeline = new GroupTimeline();
        copies.forEach((flow, bySequence) ->
                timeline.add(flow, bySequence, passed(flow, sides, bySequence.containsKey(Message.FAR_ERROR))));
        return timeline.inOrder();
    }

    /** How many messages of a flow are known to have been sent, whether or not they are stored. */
    private static long passed(Flow flow, List<EndpointInfo> sides, boolean endsInError) {
        Map<Boolean, EndpointInfo> isSender = new HashMap<>();
        sides.stream()
                .filter(side -> side.conversationId().equals(flow.conversation()) && !Handles.isPlain(side.handle()))
                .forEach(side -> isSender.put(side.isInitiator() == flow.fromInitiator(), side));
        EndpointInfo receiver = isSender.get(false);
        EndpointInfo sender = isSender.get(true);
        if (receiver != null) {
            return receiver.receiveSequence();
        }
        return sender == null ? 0 : sender.sendSequence() - (endsInError ? 1 : 0);
    }

    /** Goes backwards, so that no message comes after a later one of its sender, even if it has been stored anew. */
    private void add(Flow flow, NavigableMap<Long, List<MessageInfo>> copies, long passed) {
        copies.headMap(0L)
                .forEach((sequence, same) -> steps.add(new Step(flow, shown(same), sequence, 1, orderOf(same))));
        long next = passed;
        long order = Long.MAX_VALUE;
        for (Map.Entry<Long, List<MessageInfo>> same :
                copies.tailMap(0L, true).descendingMap().entrySet()) {
            long sequence = same.getKey();
            order = Math.min(order, orderOf(same.getValue()));
            if (next > sequence + 1) {
                steps.add(new Step(flow, null, sequence + 1, next - sequence - 1, order));
            }
            steps.add(new Step(flow, shown(same.getValue()), sequence, 1, order));
            next = sequence;
        }
        if (next > 0) {
            openings.add(new Step(flow, null, 0, next, 0));
        }
    }

    private List<Step> inOrder() {
        List<Step> sorted = new ArrayList<>(steps);
        sorted.sort(Comparator.comparingLong(this::position)
                .thenComparing(step -> step.is(MessageKind.ERROR))
                .thenComparingLong(Step::sequence));
        openings.forEach(opening -> sorted.add(placeOf(opening, sorted), opening));
        return sorted;
    }

    /** Nothing is sent after an Error, but the commit that is refused can store it before its own message. */
    private long position(Step step) {
        MessageInfo message = step.message();
        if (message != null && step.is(MessageKind.REMINDER) && message.status() == MessageInfo.Status.DELAYED) {
            // It has yet to arrive.
            return Long.MAX_VALUE;
        }
        return !step.is(MessageKind.ERROR)
                ? step.order()
                : steps.stream()
                        .filter(other ->
                                other.flow().conversation().equals(step.flow().conversation())
                                        && other.is(MessageKind.APPLICATION))
                        .mapToLong(Step::order)
                        .reduce(step.order(), Math::max);
    }

    /** A flow's first messages have left no arrival number. They go where their dialog began, and a reply behind the request. */
    private static int placeOf(Step opening, List<Step> sorted) {
        UUID conversation = opening.flow().conversation();
        for (int i = 0; i < sorted.size(); i++) {
            Step step = sorted.get(i);
            if (step.flow().equals(new Flow(conversation, true)) && step.sequence() == 0) {
                return i + 1;
            }
        }
        return (int)
                sorted.stream().takeWhile(step -> isBefore(step, conversation)).count();
    }

    private static boolean isBefore(Step step, UUID conversation) {
        MessageInfo message = step.message();
        boolean opensItsDialog = step.flow().fromInitiator() && step.sequence() == 0;
        return step.flow().conversation().toString().compareTo(conversation.toString()) < 0
                && (message == null
                        || opensItsDialog
                        || message.enqueuedAt().toEpochMilli() <= Handles.begunAt(conversation));
    }

    /** A message that both sides keep is shown as its receiver has it. */
    private static MessageInfo shown(List<MessageInfo> copies) {
        return Collections.min(
                copies, Comparator.comparing(GroupTimeline::isSendersCopy).thenComparing(GroupTimeline::isOutgoing));
    }

    /** The sender's copy has the number from the commit that sent it, however late the message was delivered. */
    private static long orderOf(List<MessageInfo> copies) {
        return Collections.max(copies, Comparator.comparing(GroupTimeline::isSendersCopy))
                .queuingOrder();
    }

    private static boolean isSendersCopy(MessageInfo message) {
        return message.status() == MessageInfo.Status.RETAINED_SENT;
    }

    private static boolean isOutgoing(MessageInfo message) {
        return isSendersCopy(message) || message.status() == MessageInfo.Status.IN_TRANSMISSION;
    }
}
