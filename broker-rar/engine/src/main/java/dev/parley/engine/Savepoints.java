package dev.parley.engine;

import dev.parley.BrokerException;
import java.util.ArrayList;
import java.util.List;

/** The points that one transaction can go back to: copies of its buffer. Its locks stay. */
public final class Savepoints {

    /** One such point. */
    public static final class Mark {
        private final Holdings.Snapshot holdings;
        private final Receipts receipts;

        private Mark(Holdings.Snapshot holdings, Receipts receipts) {
            this.holdings = holdings;
            this.receipts = receipts;
        }
    }

    private final Holdings holdings;
    private final Receipts receipts;
    private final DeliveryMarks deliveryMarks;
    private final List<Mark> marks = new ArrayList<>();

    Savepoints(Holdings holdings, Receipts receipts, DeliveryMarks deliveryMarks) {
        this.holdings = holdings;
        this.receipts = receipts;
        this.deliveryMarks = deliveryMarks;
    }

    public Mark mark() {
        Mark mark = new Mark(holdings.snapshot(), receipts.copy());
        marks.add(mark);
        return mark;
    }

    public void rollBackTo(Mark mark) {
        int place = marks.lastIndexOf(mark);
        if (place < 0) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The savepoint is gone: its transaction has ended or is committing, or was rolled back to an earlier one.");
        }
        marks.subList(place + 1, marks.size()).clear();
        holdings.restore(mark.holdings);
        deliveryMarks.putBack(receipts.since(mark.receipts));
        receipts.restore(mark.receipts);
    }

    /** Gives up a point, and the memory that its copy takes. */
    public void release(Mark mark) {
        marks.remove(mark);
    }

    void clear() {
        marks.clear();
    }
}
