package dev.parley.engine.intake;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.model.Volume;
import dev.parley.engine.node.WantedDialogs;
import dev.parley.engine.sql.DialogRequest;
import dev.parley.engine.sql.PostRequest;
import dev.parley.engine.sql.RequestReader;
import dev.parley.engine.sql.RequestStore;
import dev.parley.engine.sql.RequestedDialog;
import dev.parley.engine.sql.RequestedMessage;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.engine.store.StoreBusyException;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transactions;
import dev.parley.engine.work.UnitOfWork;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies the requests that SQL functions have left in the store. Thread-safe.
 *
 * <p>It follows stored state alone and never waits for a lock, so any number of nodes can run it. A service or a dialog
 * whose requests fail holds up no other.
 */
public final class RequestIntake {

    /** What a step has come to. */
    public enum Progress {
        NONE,
        SOME,
        MORE_WAITS
    }

    private static final RequestReader.Limit BATCH = new RequestReader.Limit(1_000, 4 << 20);
    private static final int DIALOGS_PER_STEP = 256;
    private static final int DIALOGS_PER_TRANSACTION = 32;

    private final RequestStore store;
    private final Transactions transactions;
    private final WantedDialogs wanted;

    /** The groups that this step has found locked. */
    private final Set<UUID> busy = new HashSet<>();

    private Progress progress = Progress.NONE;
    private @Nullable RuntimeException failure;

    /** The last failure since the steps began to go round the dialogs. */
    private @Nullable RuntimeException failureInRound;

    private volatile @Nullable RuntimeException lastingFailure;

    public RequestIntake(RequestStore store, Transactions transactions, WantedDialogs wanted) {
        this.store = store;
        this.transactions = transactions;
        this.wanted = wanted;
    }

    /** Has the SQL functions refuse larger bodies. */
    public void acceptBodiesUpTo(int bytes) {
        store.acceptBodiesUpTo(bytes);
    }

    /** Says that a thread calls {@link #step} from now on, and how to make it do so at once. */
    public void servedBy(Runnable wake) {
        wanted.servedBy(wake);
    }

    /**
     * Applies a batch for each service, and the requests of a page of dialogs.
     *
     * @param report is given the first failure of one service's or one dialog's requests, which stay for the next step
     */
    public synchronized Progress step(Consumer<RuntimeException> report) {
        progress = Progress.NONE;
        failure = null;
        busy.clear();
        applyDialogs(wanted.takeAll());
        RequestStore.Work work = store.next(DIALOGS_PER_STEP);
        for (String service : work.services()) {
            attempt("service '" + service + "'", () -> applyPosts(service));
            applyDialogs(wanted.takeAll());
        }
        applyDialogs(work.dialogs());
        if (failure != null) {
            report.accept(failure);
            failureInRound = failure;
        }
        if (!work.more()) {
            lastingFailure = failureInRound;
            failureInRound = null;
        }
        return work.more() ? Progress.MORE_WAITS : progress;
    }

    /** What waits, with the failure that the last round of steps has met, if any. */
    public WaitingRequests waiting() {
        WaitingRequests waiting = store.waiting();
        RuntimeException failed = lastingFailure;
        return failed == null || waiting.count() == 0
                ? waiting
                : waiting.heldUpBy(new WaitingRequests.Obstacle(
                        "Applying some of them fails, and is being retried.",
                        "Mend the cause of the failure, whose stack trace is in the log.",
                        Optional.ofNullable(failed.getMessage())));
    }

    private void applyPosts(String service) {
        note(transactions.runAlone(statements -> {
            List<PostRequest> posts = readerOf(statements).posts(service, BATCH);
            posts.forEach(statements.requests()::apply);
            return posts.stream()
                    .map(request -> sizeOf(request.post().message()))
                    .reduce(Volume.NONE, Volume::plus);
        }));
    }

    private void applyDialogs(List<RequestedDialog> dialogs) {
        Iterator<RequestedDialog> left = dialogs.iterator();
        while (left.hasNext()) {
            List<RequestedDialog> tried = new ArrayList<>();
            try {
                note(transactions.runAlone(statements -> applySome(statements, left, tried)));
            } catch (StoreUnreachableException | StoreBusyException e) {
                throw e;
            } catch (RuntimeException | OutOfMemoryError e) {
                if (tried.isEmpty()) {
                    throw e;
                }
                tried.forEach(dialog -> attempt(
                        "dialog " + dialog.handle(),
                        () -> note(transactions.runAlone(statements -> apply(statements, dialog)))));
            }
        }
    }

    private Volume applySome(Statements statements, Iterator<RequestedDialog> left, List<RequestedDialog> tried) {
        Volume applied = Volume.NONE;
        while (left.hasNext() && tried.size() < DIALOGS_PER_TRANSACTION && !fillsBatch(applied)) {
            RequestedDialog dialog = left.next();
            tried.add(dialog);
            applied = applied.plus(apply(statements, dialog));
        }
        return applied;
    }

    private Volume apply(Statements statements, RequestedDialog dialog) {
        if (!tryLock(statements.unit(), dialog)) {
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

    private boolean tryLock(UnitOfWork unit, RequestedDialog dialog) {
        UUID handle = dialog.handle();
        if (dialog.isNew()) {
            UUID group = requireNonNull(dialog.group());
            if (!busy.contains(group) && !unit.tryLock(group)) {
                busy.add(group);
            }
            return !busy.contains(group);
        }
        // A dialog that has gone has no group, so its handle stands in as the lock.
        return unit.tryDialog(handle) == null && (unit.held(handle).isPresent() || unit.tryLock(handle));
    }

    private void attempt(String subject, Runnable work) {
        try {
            work.run();
        } catch (StoreUnreachableException | StoreBusyException e) {
            throw e;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (failure == null) {
                failure = new BrokerException(
                        BrokerException.STORE_FAILED, "The requests from SQL for " + subject + " fail: " + e, e);
            }
        }
    }

    private void note(Volume applied) {
        if (fillsBatch(applied)) {
            progress = Progress.MORE_WAITS;
        } else if (applied.messages() > 0 && progress == Progress.NONE) {
            progress = Progress.SOME;
        }
    }

    private static boolean fillsBatch(Volume applied) {
        return applied.messages() >= BATCH.count() || applied.bytes() >= BATCH.bytes();
    }

    private static Volume sizeOf(RequestedMessage message) {
        String headers = message.headers();
        return new Volume(1, message.body().length + (headers == null ? 0L : headers.length()));
    }

    private static RequestReader readerOf(Statements statements) {
        return statements.unit().store().requests().orElseThrow();
    }
}
