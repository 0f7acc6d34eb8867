package dev.parley.admin.http;

import dev.parley.admin.BrokerViews;
import dev.parley.admin.CatalogInfo.ServiceInfo;
import dev.parley.admin.DialogQuery;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One conversation group with the local far sides of its dialogs, and their messages. Its cost is bounded. */
final class GroupDetails {

    private static final int MOST_DIALOGS = 20;
    private static final int MOST_MESSAGES = 200;
    private static final int FEWEST_PER_SIDE = 5;
    private static final long MOST_BYTES = 16L << 20;

    private final BrokerViews views;
    private final Role role;
    private final List<Map<String, @Nullable Object>> messages = new ArrayList<>();
    private long bytesRead;
    private boolean truncated;

    private GroupDetails(BrokerViews views, Role role) {
        this.views = views;
        this.role = role;
    }

    static Map<String, Object> of(BrokerViews views, UUID group, Role role) {
        return new GroupDetails(views, role).read(group);
    }

    private Map<String, Object> read(UUID group) {
        Map<UUID, EndpointInfo> sides = new LinkedHashMap<>();
        for (EndpointInfo own : first(views.endpoints().inGroup(group), MOST_DIALOGS)) {
            sides.put(own.handle(), own);
            views.endpoints().ofConversation(own.conversationId()).stream()
                    .forEach(side -> sides.putIfAbsent(side.handle(), side));
        }
        if (sides.isEmpty()) {
            throw new HttpStatusException(
                    404, "There is no conversation group " + group + ". A group goes when its last dialog has ended.");
        }
        int share = Math.max(FEWEST_PER_SIDE, MOST_MESSAGES / sides.size());
        List<ServiceInfo> services = views.catalog().services();
        for (EndpointInfo side : sides.values()) {
            services.stream()
                    .filter(service -> service.name().equals(side.service()))
                    .forEach(service -> add(views.queue(service.queue()).onDialog(side.handle()), share));
            add(views.transmissionQueue().onDialog(side.handle()), share);
        }
        return Map.of(
                "endpoints", DialogApiViews.ENDPOINTS.rows(List.copyOf(sides.values()), role),
                "messages", messages,
                "truncated", truncated);
    }

    /** Reads the sizes first, and then the bodies only if they fit the limit for one answer. */
    private void add(DialogQuery<MessageInfo> query, int most) {
        List<MessageInfo> found = first(query.withoutBodies(), most);
        long size = found.stream().mapToLong(MessageInfo::size).sum();
        if (role == Role.ADMIN && size > 0 && bytesRead + size <= MOST_BYTES) {
            bytesRead += size;
            found = query.page(found.size()).rows();
        }
        messages.addAll(DialogApiViews.MESSAGES.rows(found, role));
    }

    private <T> List<T> first(Query<T> query, int most) {
        List<T> rows = query.page(most + 1).rows();
        truncated |= rows.size() > most;
        return rows.subList(0, Math.min(most, rows.size()));
    }
}
