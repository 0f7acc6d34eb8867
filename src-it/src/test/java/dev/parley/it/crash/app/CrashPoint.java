package dev.parley.it.crash.app;

import static dev.parley.it.crash.app.CrashPoint.Branch.COMMITTED;
import static dev.parley.it.crash.app.CrashPoint.Branch.LOST;
import static dev.parley.it.crash.app.CrashPoint.Branch.PREPARED;
import static dev.parley.it.crash.app.CrashPoint.Ending.COMMIT;
import static dev.parley.it.crash.app.CrashPoint.Ending.ROLLBACK;
import static dev.parley.it.crash.app.CrashPoint.Ending.VETO;
import static dev.parley.it.crash.app.CrashPoint.Observer.DATABASE;
import static dev.parley.it.crash.app.CrashPoint.Observer.FIRST;
import static dev.parley.it.crash.app.CrashPoint.Observer.LAST;
import static dev.parley.it.crash.app.CrashPoint.Observer.SYNCHRONIZATION;
import static dev.parley.it.crash.app.CrashPoint.ResourceOrder.BROKER_FIRST;
import static dev.parley.it.crash.app.CrashPoint.ResourceOrder.DATABASE_FIRST;
import static dev.parley.it.crash.app.CrashPoint.ResourceOrder.ONE_PHASE;
import static dev.parley.it.crash.app.Step.AFTER_COMMIT;
import static dev.parley.it.crash.app.Step.AFTER_COMPLETION;
import static dev.parley.it.crash.app.Step.AFTER_END;
import static dev.parley.it.crash.app.Step.AFTER_PREPARE;
import static dev.parley.it.crash.app.Step.AFTER_ROLLBACK;
import static dev.parley.it.crash.app.Step.BEFORE_COMMIT;
import static dev.parley.it.crash.app.Step.BEFORE_COMPLETION;
import static dev.parley.it.crash.app.Step.BEFORE_END;
import static dev.parley.it.crash.app.Step.BEFORE_PREPARE;
import static dev.parley.it.crash.app.Step.BEFORE_ROLLBACK;
import static dev.parley.it.crash.app.Step.FLUSHED;
import static dev.parley.it.crash.app.Step.WORK_DONE;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where a transaction is when the server dies, and what that leaves of the broker's branch and of the database's. The
 * broker's resource is never wrapped: the moments around its steps are seen by the observers on either side of it.
 */
public record CrashPoint(
        ResourceOrder resourceOrder, Ending ending, Observer observer, Step step, Branch broker, Branch database) {
    public static final List<CrashPoint> ALL = List.of(
            new CrashPoint(ONE_PHASE, COMMIT, SYNCHRONIZATION, BEFORE_COMPLETION, LOST, LOST),
            new CrashPoint(ONE_PHASE, COMMIT, SYNCHRONIZATION, FLUSHED, LOST, LOST),
            new CrashPoint(ONE_PHASE, COMMIT, SYNCHRONIZATION, AFTER_COMPLETION, COMMITTED, COMMITTED),
            new CrashPoint(ONE_PHASE, ROLLBACK, SYNCHRONIZATION, WORK_DONE, LOST, LOST),
            new CrashPoint(ONE_PHASE, ROLLBACK, SYNCHRONIZATION, AFTER_COMPLETION, LOST, LOST),
            // The broker takes each step first.
            new CrashPoint(BROKER_FIRST, COMMIT, SYNCHRONIZATION, FLUSHED, LOST, LOST),
            new CrashPoint(BROKER_FIRST, COMMIT, FIRST, AFTER_PREPARE, LOST, LOST),
            new CrashPoint(BROKER_FIRST, COMMIT, DATABASE, BEFORE_END, PREPARED, LOST),
            new CrashPoint(BROKER_FIRST, COMMIT, DATABASE, AFTER_END, PREPARED, LOST),
            new CrashPoint(BROKER_FIRST, COMMIT, DATABASE, AFTER_PREPARE, PREPARED, PREPARED),
            new CrashPoint(BROKER_FIRST, COMMIT, FIRST, BEFORE_COMMIT, PREPARED, PREPARED),
            new CrashPoint(BROKER_FIRST, COMMIT, DATABASE, BEFORE_COMMIT, COMMITTED, PREPARED),
            new CrashPoint(BROKER_FIRST, COMMIT, DATABASE, AFTER_COMMIT, COMMITTED, COMMITTED),
            new CrashPoint(BROKER_FIRST, COMMIT, SYNCHRONIZATION, AFTER_COMPLETION, COMMITTED, COMMITTED),
            new CrashPoint(BROKER_FIRST, VETO, FIRST, BEFORE_ROLLBACK, PREPARED, PREPARED),
            new CrashPoint(BROKER_FIRST, VETO, DATABASE, BEFORE_ROLLBACK, LOST, PREPARED),
            new CrashPoint(BROKER_FIRST, VETO, DATABASE, AFTER_ROLLBACK, LOST, LOST),
            new CrashPoint(BROKER_FIRST, ROLLBACK, DATABASE, BEFORE_ROLLBACK, LOST, LOST),
            // The database takes each step first.
            new CrashPoint(DATABASE_FIRST, COMMIT, DATABASE, BEFORE_END, LOST, LOST),
            new CrashPoint(DATABASE_FIRST, COMMIT, DATABASE, BEFORE_PREPARE, LOST, LOST),
            new CrashPoint(DATABASE_FIRST, COMMIT, DATABASE, AFTER_PREPARE, LOST, PREPARED),
            new CrashPoint(DATABASE_FIRST, COMMIT, LAST, AFTER_PREPARE, PREPARED, PREPARED),
            new CrashPoint(DATABASE_FIRST, COMMIT, DATABASE, BEFORE_COMMIT, PREPARED, PREPARED),
            new CrashPoint(DATABASE_FIRST, COMMIT, DATABASE, AFTER_COMMIT, PREPARED, COMMITTED),
            new CrashPoint(DATABASE_FIRST, COMMIT, LAST, AFTER_COMMIT, COMMITTED, COMMITTED),
            new CrashPoint(DATABASE_FIRST, VETO, DATABASE, BEFORE_ROLLBACK, PREPARED, PREPARED),
            new CrashPoint(DATABASE_FIRST, VETO, DATABASE, AFTER_ROLLBACK, PREPARED, LOST),
            new CrashPoint(DATABASE_FIRST, VETO, LAST, AFTER_ROLLBACK, LOST, LOST),
            new CrashPoint(DATABASE_FIRST, ROLLBACK, DATABASE, AFTER_ROLLBACK, LOST, LOST));

    public enum ResourceOrder {
        /** The transaction has one resource. It writes a row only where that is the shared datasource. */
        ONE_PHASE,
        BROKER_FIRST,
        DATABASE_FIRST
    }

    public enum Ending {
        COMMIT,
        /** A last resource votes no. */
        VETO,
        /** The application marks the transaction for rollback. */
        ROLLBACK
    }

    /** The participant that stops the transaction at its step. FIRST and LAST are XA resources with no data. */
    public enum Observer {
        SYNCHRONIZATION,
        FIRST,
        DATABASE,
        LAST
    }

    public enum Branch {
        LOST,
        PREPARED,
        COMMITTED
    }

    /** Whether the crash finds the decision to commit in the transaction log. */
    public boolean isLogged() {
        return step == BEFORE_COMMIT || step == AFTER_COMMIT;
    }

    public boolean commitsInTheEnd() {
        return isLogged() || broker == COMMITTED;
    }

    /** The name of the stream in which one stage crashes at this point. */
    public String stream(Api api, Stage stage) {
        return Stream.of(api, stage, resourceOrder, ending, observer, step)
                .map(Enum::name)
                .collect(joining("-"));
    }
}
