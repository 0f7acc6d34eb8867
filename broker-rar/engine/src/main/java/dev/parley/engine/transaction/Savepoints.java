package dev.parley.engine.transaction;

import dev.parley.BrokerException;
import dev.parley.engine.poison.DeliveryMarks;
import dev.parley.engine.undo.UndoLog;
import java.util.ArrayList;
import java.util.List;

/** The savepoints of one transaction. Each is a position in its undo log, and rolling back to one frees no lock. */
public final class Savepoints {

    /** One savepoint. */
    public static final class Mark {

        private final int position;

        private Mark(int position) {
            this.position = position;
        }
    }

    private final UndoLog undo;
    private final DeliveryMarks deliveryMarks;
    private final List<Mark> marks = new ArrayList<>();

    Savepoints(UndoLog undo, DeliveryMarks deliveryMarks) {
        this.undo = undo;
        this.deliveryMarks = deliveryMarks;
    }

    public Mark mark() {
        Mark mark = new Mark(undo.mark());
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
        undo.rollBackTo(mark.position);
        deliveryMarks.rolledBackToSavepoint();
    }

    /** Releases a savepoint. With the last one, the undo log goes. */
    public void release(Mark mark) {
        int place = marks.lastIndexOf(mark);
        if (place >= 0) {
            marks.remove(place);
        }
        if (marks.isEmpty()) {
            clear();
        }
    }

    void clear() {
        marks.clear();
        undo.clear();
    }
}
