package dev.parley.engine.transaction;

import dev.parley.BrokerException;
import dev.parley.engine.poison.ConsumedMessages;
import dev.parley.engine.poison.DeliveryMarks;
import dev.parley.engine.work.UnitOfWork;
import java.util.ArrayList;
import java.util.List;

/** The savepoints of one transaction. Each is a copy of its buffer, and rolling back to one frees no lock. */
public final class Savepoints {

    /** One savepoint. */
    public static final class Mark {
        private final UnitOfWork.Snapshot unit;
        private final ConsumedMessages consumed;

        private Mark(UnitOfWork.Snapshot unit, ConsumedMessages consumed) {
            this.unit = unit;
            this.consumed = consumed;
        }
    }

    private final UnitOfWork unit;
    private final ConsumedMessages consumed;
    private final DeliveryMarks deliveryMarks;
    private final List<Mark> marks = new ArrayList<>();

    Savepoints(UnitOfWork unit, ConsumedMessages consumed, DeliveryMarks deliveryMarks) {
        this.unit = unit;
        this.consumed = consumed;
        this.deliveryMarks = deliveryMarks;
    }

    public Mark mark() {
        Mark mark = new Mark(unit.snapshot(), consumed.copy());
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
        unit.restore(mark.unit);
        deliveryMarks.putBack(consumed.since(mark.consumed));
        consumed.restore(mark.consumed);
    }

    /** Releases a savepoint, and the memory of its copy. */
    public void release(Mark mark) {
        marks.remove(mark);
    }

    void clear() {
        marks.clear();
    }
}
