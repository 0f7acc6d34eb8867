package dev.parley.engine.work;

import dev.parley.BrokerException;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Span;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreTransaction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads the bodies that one transaction's reads have left in the store, within the {@link BodyBudget}. */
public final class BodyLoader {
    private final StoreTransaction store;
    private final BodyBudget budget;
    private BodyBudget.@Nullable Share share;
    private boolean commitsAtOnce;

    /** Whether the transaction has run an earlier statement, and so stays open with its locks while it waits. */
    private boolean hasOtherWork;

    public BodyLoader(StoreTransaction store, BodyBudget budget) {
        this.store = store;
        this.budget = budget;
    }

    /**
     * The candidates that may be received now, with their bodies. Without room for all, these are the first ones whose
     * bodies have been read already. If there are none, the thread has a place in the budget's line.
     */
    public List<Candidate> load(List<Candidate> candidates) {
        budget.startReceive();
        int loaded = 0;
        while (loaded < candidates.size() && isLoaded(candidates.get(loaded))) {
            loaded++;
        }
        if (loaded == candidates.size()) {
            return candidates;
        }
        long bytes = candidates.stream()
                .mapToLong(candidate -> candidate.message().content().size())
                .sum();
        BodyBudget.Share taken = loaded > 0
                ? budget.tryTake(bytes)
                : budget.takeOrQueue(bytes, candidates.get(0).dialog().terms().service(), hasOtherWork);
        if (taken == null) {
            return candidates.subList(0, loaded);
        }
        share = taken;
        try {
            return withBodies(candidates);
        } finally {
            taken.handOver();
        }
    }

    /** Records that the transaction commits before the application sees what it has received. */
    public void commitsAtOnce() {
        commitsAtOnce = true;
    }

    public void statementReturned() {
        hasOtherWork = true;
    }

    /** Call when the transaction is over. */
    public void finished(boolean committed) {
        if (share != null && !(committed && commitsAtOnce)) {
            share.giveBack();
        }
    }

    /** Reads each run of one dialog's messages in one go. */
    private List<Candidate> withBodies(List<Candidate> candidates) {
        List<Candidate> all = new ArrayList<>(candidates.size());
        while (all.size() < candidates.size()) {
            int from = all.size();
            int to = from + 1;
            if (isLoaded(candidates.get(from))) {
                all.add(candidates.get(from));
                continue;
            }
            while (to < candidates.size()
                    && !isLoaded(candidates.get(to))
                    && candidates
                            .get(to - 1)
                            .span()
                            .isFollowedBy(candidates.get(to).span())) {
                to++;
            }
            all.addAll(read(candidates.subList(from, to)));
        }
        return all;
    }

    private List<Candidate> read(List<Candidate> run) {
        Span span = run.get(0).span().through(run.get(run.size() - 1).span());
        List<Message> stored = store.messages(span, new Budget(run.size(), Long.MAX_VALUE));
        if (stored.size() != run.size()) {
            throw new BrokerException(
                    BrokerException.STORE_FAILED,
                    "Messages of dialog %s have left the store while their group was locked. Repeat the transaction."
                            .formatted(span.handle()));
        }
        List<Candidate> loaded = new ArrayList<>(run.size());
        for (int i = 0; i < run.size(); i++) {
            // Only the content is new. The second read may show this transaction's own mark as an earlier delivery.
            Candidate candidate = run.get(i);
            loaded.add(new Candidate(
                    candidate.dialog(), candidate.message().with(stored.get(i).content())));
        }
        return loaded;
    }

    private static boolean isLoaded(Candidate candidate) {
        return candidate.message().content().isLoaded();
    }
}
