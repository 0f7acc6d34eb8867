package dev.parley.engine.work;

import dev.parley.engine.sql.DialogRequest;
import dev.parley.engine.sql.PostRequest;
import dev.parley.engine.store.Changes;
import dev.parley.engine.undo.UndoLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** The requests from SQL that a transaction has applied. Its commit deletes them, so each takes effect once. */
public final class AppliedRequests {

    private final List<PostRequest> posts = new ArrayList<>(0);
    private final List<DialogRequest> ofDialogs = new ArrayList<>(0);
    private final Set<Long> ids = new HashSet<>();
    private final Map<UUID, Long> lastIds = new HashMap<>();
    private final UndoLog undo;

    AppliedRequests(UndoLog undo) {
        this.undo = undo;
    }

    public void add(PostRequest request) {
        undo.append(posts, request);
    }

    public void add(DialogRequest request) {
        undo.append(ofDialogs, request);
        undo.add(ids, request.id());
        undo.put(
                lastIds,
                request.side().handle(),
                Math.max(request.id(), lastOf(request.side().handle())));
    }

    public boolean includes(DialogRequest request) {
        return ids.contains(request.id());
    }

    /** The id of the dialog's last request that has been applied; 0 for none. */
    public long lastOf(UUID handle) {
        return lastIds.getOrDefault(handle, 0L);
    }

    void writeTo(Changes changes) {
        changes.postsApplied().addAll(posts);
        changes.requestsApplied().addAll(ofDialogs);
        for (DialogRequest request : ofDialogs) {
            // The request has counted as a member of the group, and the dialog may not be stored.
            if (request.action() instanceof DialogRequest.Begin begin) {
                changes.vacated().add(begin.group());
            }
        }
    }
}
