package dev.parley.it.crash;

import dev.parley.it.crash.app.Api;
import dev.parley.it.crash.app.CrashPoint;
import dev.parley.it.crash.app.CrashPoint.Branch;
import dev.parley.it.crash.app.CrashPoint.ResourceOrder;
import dev.parley.it.crash.app.Order;
import dev.parley.it.crash.app.Stage;
import java.util.ArrayList;
import java.util.List;

/**
 * One cell of the crash matrix: a stream of four orders, of which the second is being sent or handled when the server
 * dies. Knows which rows the stream must have.
 */
record CrashCase(Mode mode, Api api, Stage stage, CrashPoint point) {
    private static final List<Integer> ALL_FOUR = List.of(0, 1, 2, 3);

    static List<CrashCase> of(Mode mode) {
        List<CrashCase> cases = new ArrayList<>();
        for (CrashPoint point : CrashPoint.ALL) {
            // A plain shared datasource refuses to commit with a second resource.
            if (point.resourceOrder() == ResourceOrder.ONE_PHASE || mode != Mode.SHARED_DATASOURCE) {
                for (Api api : Api.values()) {
                    cases.add(new CrashCase(mode, api, Stage.SENT, point));
                    cases.add(new CrashCase(mode, api, Stage.HANDLED, point));
                }
            }
        }
        return cases;
    }

    String stream() {
        return point.stream(api, stage);
    }

    Order order(int number) {
        return new Order(stream(), number);
    }

    boolean isListener() {
        return stage == Stage.HANDLED;
    }

    /** Before recovery. A listener's stream has had all its orders sent by then, and a session's only two. */
    List<Integer> rowsInDoubt(Stage at) {
        boolean blocked = point.broker() == Branch.PREPARED;
        boolean rowIsIn = writesRow() && point.database() == Branch.COMMITTED;
        if (!isListener()) {
            return (at == Stage.SENT ? rowIsIn : point.broker() == Branch.COMMITTED) ? List.of(0, 1) : List.of(0);
        }
        if (at == Stage.SENT) {
            return ALL_FOUR;
        }
        if (blocked) {
            return at == Stage.HANDLED && rowIsIn ? List.of(0, 1) : List.of(0);
        }
        return allFourUnless(at == Stage.HANDLED && point.broker() == Branch.COMMITTED && !rowIsIn);
    }

    /** A delivery that does not commit comes again, and a send that does not is gone. */
    List<Integer> rowsInTheEnd(Stage at) {
        return point.commitsInTheEnd() ? allFourUnless(at == stage && !writesRow()) : allFourUnless(!isListener());
    }

    private boolean writesRow() {
        return point.resourceOrder() != ResourceOrder.ONE_PHASE || mode.isShared();
    }

    private static List<Integer> allFourUnless(boolean heldOrderIsMissing) {
        return heldOrderIsMissing ? List.of(0, 2, 3) : ALL_FOUR;
    }
}
