package dev.parley.admin.http.view;

import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.Request;
import dev.parley.admin.http.exchange.RequestArguments;
import dev.parley.admin.http.exchange.Response;
import dev.parley.admin.http.exchange.Role;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.view.DialogMessages;
import dev.parley.engine.view.Views;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** One conversation group with the local far sides of its dialogs, and their messages. Its cost is bounded. */
final class GroupDetails {

    private static final int MOST_DIALOGS = 20;
    private static final int MOST_MESSAGES = 200;
    private static final int FEWEST_PER_SIDE = 5;
    private static final long MOST_BYTES = 16L << 20;

    private final Views views;
    private final DialogMessages stored;
    private final Set<UUID> shortened = new HashSet<>();
    private boolean hasMoreDialogs;
    private long bytesRead;

    private GroupDetails(Views views) {
        this.views = views;
        stored = new DialogMessages(views);
    }

    static Response answer(Views views, Request request, Role role) {
        RequestArguments given = RequestArguments.ofQuery(request, Set.of("id", "conversations"));
        return Response.json(
                200,
                new GroupDetails(views).read(given.requiredId("id"), given.ids("conversations", MOST_DIALOGS), role));
    }

    private Map<String, Object> read(UUID group, List<UUID> named, Role role) {
        List<EndpointInfo> sides = sidesOf(group, named);
        if (sides.isEmpty()) {
            throw new HttpStatusException(
                    404, "There is no conversation group " + group + ". A group goes when its last dialog has ended.");
        }
        int share = Math.max(FEWEST_PER_SIDE, MOST_MESSAGES / sides.size());
        List<MessageInfo> messages = new ArrayList<>();
        for (EndpointInfo side : sides) {
            List<MessageInfo> chosen = messagesOf(side, share);
            messages.addAll(role == Role.ADMIN ? withBodies(chosen) : chosen);
        }
        return Map.of(
                "endpoints", DialogApiViews.ENDPOINTS.rows(sides, role),
                "messages", DialogApiViews.MESSAGES.rows(messages, role),
                "steps",
                        GroupTimeline.of(sides, messages).stream()
                                .map(step -> step.fields(messages, shortened))
                                .toList(),
                "truncated", hasMoreDialogs || !shortened.isEmpty());
    }

    /** The named dialogs are taken first, and even if their side in this group has ended. */
    private List<EndpointInfo> sidesOf(UUID group, List<UUID> named) {
        Set<UUID> conversations = new LinkedHashSet<>(named);
        views.endpoints()
                .inGroup(group)
                .page(2 * MOST_DIALOGS + 1)
                .rows()
                .forEach(side -> conversations.add(side.conversationId()));
        List<List<EndpointInfo>> dialogs = conversations.stream()
                .map(id -> views.endpoints().ofConversation(id).stream().toList())
                .filter(sides -> !sides.isEmpty())
                .limit(MOST_DIALOGS + 1)
                .toList();
        hasMoreDialogs = dialogs.size() > MOST_DIALOGS;
        return dialogs.stream()
                .limit(MOST_DIALOGS)
                .flatMap(List::stream)
                .sorted(Comparator.comparing(
                                (EndpointInfo side) -> side.conversationId().toString())
                        .thenComparing(side -> !side.groupId().equals(group)))
                .toList();
    }

    /** The latest messages, and those at the head of a queue, since they hold up the rest. */
    private List<MessageInfo> messagesOf(EndpointInfo side, int most) {
        List<MessageInfo> heads = new ArrayList<>();
        List<MessageInfo> others = new ArrayList<>();
        for (MessageBox box : MessageBox.values()) {
            List<MessageInfo> first = stored.first(side.handle(), box, most + 1);
            int notices = (int) first.stream()
                    .filter(message -> message.sequenceNumber() < 0)
                    .count();
            int head = Math.min(
                    first.size(), box == MessageBox.QUEUE || box == MessageBox.TRANSMISSION ? notices + 1 : notices);
            heads.addAll(first.subList(0, head));
            long behind = head == 0 ? -1 : first.get(head - 1).sequenceNumber();
            if (first.size() > most) {
                shortened.add(side.conversationId());
            }
            (first.size() > most ? stored.last(side.handle(), box, most) : first)
                    .stream()
                            .filter(message -> message.sequenceNumber() > behind)
                            .forEach(others::add);
        }
        if (heads.size() + others.size() > most) {
            shortened.add(side.conversationId());
        }
        Stream<MessageInfo> latest = others.stream()
                .sorted(Comparator.comparingLong(MessageInfo::queuingOrder).reversed())
                .limit(Math.max(0, most - heads.size()));
        return Stream.concat(heads.stream(), latest)
                .sorted(Comparator.comparing(GroupDetails::boxOf).thenComparingLong(MessageInfo::sequenceNumber))
                .toList();
    }

    /** Reads the bodies of each run of consecutive messages, if they fit the limit for one answer. */
    private List<MessageInfo> withBodies(List<MessageInfo> listed) {
        List<MessageInfo> all = new ArrayList<>();
        for (int start = 0, end = 1; start < listed.size(); start = end++) {
            while (end < listed.size() && follows(listed.get(end - 1), listed.get(end))) {
                end++;
            }
            List<MessageInfo> run = listed.subList(start, end);
            long size = run.stream().mapToLong(MessageInfo::size).sum();
            Map<Long, MessageInfo> whole = new HashMap<>();
            if (size > 0 && bytesRead + size <= MOST_BYTES) {
                bytesRead += size;
                MessageInfo first = run.get(0);
                stored.from(first.endpoint().handle(), boxOf(first), first.sequenceNumber(), run.size())
                        .forEach(message -> whole.put(message.sequenceNumber(), message));
            }
            run.forEach(message -> all.add(whole.getOrDefault(message.sequenceNumber(), message)));
        }
        return all;
    }

    private static boolean follows(MessageInfo before, MessageInfo message) {
        return boxOf(before) == boxOf(message) && before.sequenceNumber() + 1 == message.sequenceNumber();
    }

    private static MessageBox boxOf(MessageInfo message) {
        return DialogMessages.boxOf(message.status());
    }
}
