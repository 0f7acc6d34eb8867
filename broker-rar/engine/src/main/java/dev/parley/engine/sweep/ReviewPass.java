package dev.parley.engine.sweep;

import dev.parley.engine.catalog.Reviews;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.SweepTask;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the dialogs, or the plain messages, that a change of definitions may affect. For one thread at a time.
 *
 * <p>The store lists them by service, so one page is enough to step over a service that is not affected. The first pass
 * after a change hurries. Later passes go slowly, as they only find what was locked or not yet committed.
 */
final class ReviewPass {
    private static final int FRUITLESS_PAGES_PER_SWEEP = 2;
    private static final long SERVICE_BITS = Integer.MAX_VALUE;

    private final Store store;
    private final SweepTask task;
    private SweepTask.@Nullable Item resumeAfter;
    private int startedFor;
    private int completedFor;

    ReviewPass(Store store, SweepTask task) {
        this.store = store;
        this.task = task;
    }

    /** Makes the next pass start from the beginning, and hurry. */
    void restart() {
        resumeAfter = null;
        completedFor = 0;
    }

    /**
     * Goes on for some pages. Returns whether there may be more to do at once.
     *
     * @param review returns whether it has made progress
     */
    boolean advance(Reviews reviews, Predicate<List<SweepTask.Item>> review) {
        if (reviews.last() == 0) {
            return false;
        }
        if (resumeAfter == null) {
            startedFor = reviews.last();
        }
        boolean progressed = false;
        int fruitless = 0;
        for (int round = 0; round < DialogSweep.TRANSACTIONS_PER_TASK; round++) {
            List<SweepTask.Item> due = nextPage(reviews);
            progressed |= review.test(due);
            if (resumeAfter == null) {
                completedFor = startedFor;
                return progressed || completedFor != reviews.last();
            }
            if (due.isEmpty() && completedFor == reviews.last() && ++fruitless == FRUITLESS_PAGES_PER_SWEEP) {
                return progressed;
            }
        }
        return true;
    }

    private List<SweepTask.Item> nextPage(Reviews reviews) {
        List<SweepTask.Item> page =
                store.tasks(task, reviews.last() - 1L, resumeAfter, DialogSweep.DIALOGS_PER_TRANSACTION);
        resumeAfter = null;
        if (page.size() == DialogSweep.DIALOGS_PER_TRANSACTION) {
            SweepTask.Item last = page.get(page.size() - 1);
            resumeAfter = isDue(last, reviews) ? last : pastService(last);
        }
        return page.stream().filter(item -> isDue(item, reviews)).toList();
    }

    private boolean isDue(SweepTask.Item item, Reviews reviews) {
        return (item.key() >> 32) < reviews.dueFor(serviceOf(item), task == SweepTask.PLAIN_REVIEW);
    }

    /** Mailboxes come last, and what is due is the same for them all. */
    private static SweepTask.Item pastService(SweepTask.Item item) {
        return new SweepTask.Item(
                serviceOf(item) >= Mailbox.FIRST_ID ? item.key() | SERVICE_BITS : item.key() + 1, StoreViews.FIRST);
    }

    private static int serviceOf(SweepTask.Item item) {
        return (int) (item.key() & SERVICE_BITS);
    }
}
