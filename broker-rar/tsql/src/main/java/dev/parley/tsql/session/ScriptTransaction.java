package dev.parley.tsql.session;

import dev.parley.BrokerException;
import dev.parley.admin.BrokerRepairs;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.security.DdlAuthorizer;
import dev.parley.engine.transaction.Savepoints;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transaction;
import dev.parley.engine.view.OwnChanges;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction, if it has one. It holds either definitions, which are staged until COMMIT, or conversation
 * statements. The background work that a commit or a rollback causes is finished before the call returns.
 */
public final class ScriptTransaction {

    private record Savepoint(String name, Savepoints.Mark mark, int staged) {}

    private final ScriptBroker broker;
    private final SessionUsers users;
    private final boolean definitionsOnly;
    private final StagedDefinitions staged;
    private final List<Savepoint> savepoints = new ArrayList<>();

    private @Nullable Transaction open;
    private String name = "";
    private int depth;
    private boolean conversing;
    private boolean doomed;
    private boolean together;
    private boolean excusesRollbacks;
    private @Nullable RollbackCause lastRollback;

    /**
     * Starts with no transaction open.
     *
     * @param definitionsOnly whether everything is staged until {@link #publish}, and nothing else may be done
     */
    public ScriptTransaction(ScriptBroker broker, SessionUsers users, boolean definitionsOnly) {
        this.users = users;
        this.broker = broker;
        this.definitionsOnly = definitionsOnly;
        staged = new StagedDefinitions(broker.catalogs());
    }

    public int depth() {
        return depth;
    }

    public boolean isOpen() {
        return open != null;
    }

    @Nullable
    Transaction current() {
        return open;
    }

    /** From now on, no rollback counts as a failure of the messages. */
    void excuseRollbacks() {
        excusesRollbacks = true;
    }

    Optional<RollbackCause> lastRollback() {
        return Optional.ofNullable(lastRollback);
    }

    /** As XACT_STATE() gives it. */
    public int state() {
        return doomed ? -1 : Integer.signum(depth);
    }

    public Catalog catalog() {
        return staged.catalog();
    }

    /** Answers questions about one name, at less cost than {@link #catalog()}. */
    public StagedDefinitions definitions() {
        return staged;
    }

    /** Whether each definition is stored as soon as it has run. */
    public boolean storesEachDefinition() {
        return open == null && !definitionsOnly && !together;
    }

    /**
     * Runs definitions outside a transaction, and stores them in one write. If one fails, those before it are stored.
     *
     * @param at is blamed if the write fails
     */
    public void storeTogether(ScriptPosition at, Runnable definitions) {
        together = true;
        try {
            definitions.run();
        } finally {
            together = false;
            try {
                at.run(staged::publishUpToRefusal);
            } finally {
                staged.keepFirst(0);
            }
            at.run(this::finishDueWork);
        }
    }

    public Optional<OwnChanges.Source> ownChanges() {
        Transaction current = open;
        return current != null && conversing
                ? Optional.of((dialog, group) -> current.run(statements -> statements.ownChanges(dialog, group)))
                : Optional.empty();
    }

    public void begin(String given) {
        requireScript("BEGIN TRANSACTION");
        if (open == null) {
            open = broker.transactions().begin();
            name = given;
        }
        depth++;
    }

    public void commit() {
        Transaction transaction = require(SqlErrorNumber.COMMIT_WITHOUT_TRANSACTION, "COMMIT");
        requireCommittable();
        if (--depth == 0) {
            try {
                transaction.commit();
                publish();
            } finally {
                reset();
            }
            finishDueWork();
        }
    }

    public void save(String point) {
        Savepoints.Mark mark = require(SqlErrorNumber.SAVE_WITHOUT_TRANSACTION, "SAVE TRANSACTION")
                .run(statements -> statements.savepoints().mark());
        savepoints.add(new Savepoint(point, mark, staged.size()));
    }

    /**
     * Rolls back, wholly or to a savepoint.
     *
     * @param point a savepoint, the transaction's name, or nothing
     */
    public void rollBack(String point, RollbackCause why) {
        Transaction transaction = require(SqlErrorNumber.ROLLBACK_WITHOUT_TRANSACTION, "ROLLBACK");
        int place = savepoints.stream().map(Savepoint::name).toList().lastIndexOf(point);
        if (place >= 0) {
            requireCommittable();
            rollBackTo(transaction, savepoints.get(place));
            savepoints.subList(place + 1, savepoints.size()).clear();
        } else if (point.isEmpty() || point.equals(name)) {
            abandon(why);
        } else {
            throw new BrokerException(
                    SqlErrorNumber.NO_SUCH_SAVEPOINT,
                    "There is no savepoint '" + point + "', and that is not the outermost transaction's name.");
        }
    }

    /** Rolls back whatever is open. */
    public void abandon(RollbackCause why) {
        Transaction transaction = open;
        reset();
        if (transaction != null) {
            // An interruption does not count as a failure of the messages.
            boolean excused = excusesRollbacks || Thread.currentThread().isInterrupted();
            lastRollback = why;
            transaction.rollback(excused ? RollbackCause.excused(why.reason()) : why);
            finishDueWork();
        }
    }

    /**
     * Called after an error. Forgets a transaction that the engine has rolled back. With {@code dooms}, as under
     * XACT_ABORT, an open one can then only be rolled back.
     */
    public void failed(boolean dooms) {
        if (open != null && open.isRolledBack()) {
            reset();
        }
        doomed |= dooms && open != null;
    }

    public void define(Consumer<Draft> wanted) {
        Consumer<Draft> change = DdlAuthorizer.limited(users.current(), wanted);
        if (storesEachDefinition()) {
            broker.catalogs().edit(change);
            finishDueWork();
            return;
        }
        requireCommittable();
        requireUnmixed(conversing);
        staged.add(change);
    }

    /** Stores the staged definitions, on top of whatever others have changed meanwhile. */
    public void publish() {
        staged.publish();
    }

    public <T> T call(Function<Statements, T> work) {
        requireScript("A conversation statement");
        if (open == null) {
            T result = broker.transactions().runAlone(Statements.as(users.current(), work));
            finishDueWork();
            return result;
        }
        requireCommittable();
        requireUnmixed(staged.size() > 0);
        conversing = true;
        return open.run(Statements.as(users.current(), work));
    }

    public void perform(Consumer<Statements> statement) {
        call(statements -> {
            statement.accept(statements);
            return this;
        });
    }

    /** Runs work under a savepoint, so that a failure undoes whatever it has changed. */
    public <T> T atomically(Function<Statements, T> work) {
        return call(
                open == null
                        ? work
                        : statements -> {
                            Savepoints.Mark before = statements.savepoints().mark();
                            try {
                                return work.apply(statements);
                            } catch (BrokerException e) {
                                statements.savepoints().rollBackTo(before);
                                throw e;
                            } finally {
                                statements.savepoints().release(before);
                            }
                        });
    }

    public void repair(Consumer<BrokerRepairs> act) {
        requireScript("A repair");
        if (open != null) {
            throw new BrokerException(
                    SqlErrorNumber.NOT_ALLOWED_IN_TRANSACTION,
                    "A repair commits on its own, so it cannot run inside a transaction. Commit or roll back first.");
        }
        users.authorizer().administers("repair");
        act.accept(broker.repairs());
        finishDueWork();
    }

    public void pause(Runnable wait) {
        requireScript("WAITFOR");
        wait.run();
        finishDueWork();
    }

    private void requireScript(String what) {
        if (definitionsOnly) {
            throw new BrokerException(
                    SqlErrorNumber.NOT_SUPPORTED,
                    what
                            + " is not supported here, where only definitions run. Use the Java API, or the command line's run.");
        }
    }

    public void finishDueWork() {
        broker.sweeper().finish();
    }

    private void rollBackTo(Transaction transaction, Savepoint point) {
        transaction.run(statements -> {
            statements.savepoints().rollBackTo(point.mark());
            return point;
        });
        staged.keepFirst(point.staged());
    }

    private Transaction require(int errorNumber, String statement) {
        if (open == null) {
            throw new BrokerException(errorNumber, "This " + statement + " has no BEGIN TRANSACTION.");
        }
        return open;
    }

    private void requireCommittable() {
        if (doomed) {
            throw new BrokerException(
                    SqlErrorNumber.TRANSACTION_DOOMED,
                    "An error under XACT_ABORT has doomed the transaction. Roll it back.");
        }
    }

    private static void requireUnmixed(boolean holdsOtherKind) {
        if (holdsOtherKind) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "A transaction holds definitions or conversation statements, not both. Commit between them.");
        }
    }

    private void reset() {
        open = null;
        staged.keepFirst(0);
        savepoints.clear();
        depth = 0;
        conversing = false;
        doomed = false;
    }
}
