package dev.parley.engine.intake;

import dev.parley.BrokerException;
import dev.parley.engine.model.Volume;
import dev.parley.engine.node.Signals;
import dev.parley.engine.node.WantedDialogs;
import dev.parley.engine.sql.RequestStore;
import dev.parley.engine.sql.RequestedDialog;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.engine.store.StoreBusyException;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transactions;
import dev.parley.engine.work.GroupHolders;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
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

    private static final int DIALOGS_PER_STEP = 256;
    private static final int DIALOGS_PER_TRANSACTION = 32;

    private final RequestStore store;
    private final Transactions transactions;
    private final WantedDialogs wanted;

    private final BusyGroups busy;
    private final RequestBatches batches;
    private Progress progress = Progress.NONE;
    private @Nullable RuntimeException failure;

    /** The last failure since the steps began to go round the dialogs. */
    private @Nullable RuntimeException failureInRound;

    private volatile @Nullable RuntimeException lastingFailure;

    public RequestIntake(
            RequestStore store,
            Transactions transactions,
            WantedDialogs wanted,
            GroupHolders holders,
            Signals signals) {
        busy = new BusyGroups(holders, signals);
        batches = new RequestBatches(busy);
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
        RequestStore.Work work;
        try {
            work = applyNext();
        } finally {
            if (busy.endStep(wanted.areServed()) && progress == Progress.NONE) {
                progress = Progress.SOME;
            }
        }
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

    private RequestStore.Work applyNext() {
        applyDialogs(wanted.takeAll());
        applyDialogs(busy.toRetry());
        RequestStore.Work work = store.next(DIALOGS_PER_STEP);
        for (String service : work.services()) {
            attempt(
                    "service '" + service + "'",
                    () -> note(transactions.runAlone(statements -> batches.applyPosts(statements, service))));
            applyDialogs(wanted.takeAll());
        }
        applyDialogs(work.dialogs());
        return work;
    }

    private void applyDialogs(List<RequestedDialog> dialogs) {
        Iterator<RequestedDialog> left = dialogs.stream()
                .filter(dialog -> dialog.group() == null || !busy.isBusy(dialog.group()))
                .iterator();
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
                        () -> note(transactions.runAlone(statements -> batches.apply(statements, dialog)))));
            }
        }
    }

    private Volume applySome(Statements statements, Iterator<RequestedDialog> left, List<RequestedDialog> tried) {
        Volume applied = Volume.NONE;
        while (left.hasNext() && tried.size() < DIALOGS_PER_TRANSACTION && !RequestBatches.isFull(applied)) {
            RequestedDialog dialog = left.next();
            tried.add(dialog);
            applied = applied.plus(batches.apply(statements, dialog));
        }
        return applied;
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
        if (RequestBatches.isFull(applied)) {
            progress = Progress.MORE_WAITS;
        } else if (applied.messages() > 0 && progress == Progress.NONE) {
            progress = Progress.SOME;
        }
    }
}
