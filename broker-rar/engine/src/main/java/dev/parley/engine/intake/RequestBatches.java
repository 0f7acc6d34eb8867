package dev.parley.engine.intake;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.model.Volume;
import dev.parley.engine.sql.DialogRequest;
import dev.parley.engine.sql.PostRequest;
import dev.parley.engine.sql.RequestReader;
import dev.parley.engine.sql.RequestedDialog;
import dev.parley.engine.sql.RequestedMessage;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.work.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Locks and applies one batch of requests, in the transaction that it is given. Each method returns how much that was. */
record RequestBatches(BusyGroups busy) {

    private static final RequestReader.Limit BATCH = new RequestReader.Limit(1_000, 4 << 20);

    static boolean isFull(Volume applied) {
        return applied.messages() >= BATCH.count() || applied.bytes() >= BATCH.bytes();
    }

    Volume applyPosts(Statements statements, String service) {
        List<PostRequest> posts = readerOf(statements).posts(service, BATCH);
        posts.forEach(statements.requests()::apply);
        return posts.stream().map(request -> sizeOf(request.post().message())).reduce(Volume.NONE, Volume::plus);
    }

    Volume apply(Statements statements, RequestedDialog dialog) {
        UUID lockedGroup = tryLock(statements.unit(), dialog);
        if (lockedGroup != null) {
            busy.foundLocked(lockedGroup, dialog);
            return Volume.NONE;
        }
        List<DialogRequest> requests = readerOf(statements).ofDialog(dialog.handle(), BATCH);
        // If another transaction has begun it since it was listed, it may be in another group by now.
        if (dialog.isNew() && !requests.isEmpty() && !(requests.get(0).action() instanceof DialogRequest.Begin)) {
            return apply(statements, new RequestedDialog(dialog.handle(), null, false));
        }
        statements.requests().apply(requests);
        return requests.stream()
                .map(request ->
                        request.action() instanceof DialogRequest.Send send ? sizeOf(send.message()) : new Volume(1, 0))
                .reduce(Volume.NONE, Volume::plus);
    }

    /** Returns the dialog's group if another transaction holds it, and otherwise null. */
    private @Nullable UUID tryLock(UnitOfWork unit, RequestedDialog dialog) {
        UUID group = dialog.group();
        if (!dialog.isNew()) {
            UUID held = unit.tryDialog(dialog.handle());
            if (held != null) {
                return held;
            }
            // A dialog that has gone has no group, so its handle stands in as the lock.
            group = unit.held(dialog.handle()).map(HeldDialog::group).orElse(dialog.handle());
        }
        HeldGroup locked = unit.group(requireNonNull(group), Duration.ZERO).orElse(null);
        if (locked == null) {
            return group;
        }
        busy.locked(locked);
        return null;
    }

    private static Volume sizeOf(RequestedMessage message) {
        String headers = message.headers();
        return new Volume(1, message.body().length + (headers == null ? 0L : headers.length()));
    }

    private static RequestReader readerOf(Statements statements) {
        return statements.unit().store().requests().orElseThrow();
    }
}
