package dev.parley.tsql.session;

import dev.parley.BrokerException;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.tsql.expression.SessionEnvironment;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a session's statements one at a time, and keeps what they leave behind, such as {@code @@ROWCOUNT} and errors. */
public final class StatementRunner {
    private final ScriptTransaction transactions;
    private boolean abortOnError;
    private long rowCount;
    private long nextRowCount;
    private int lastError;
    private int fetchStatus = -1;
    private @Nullable ScriptError caught;
    private @Nullable ScriptError raised;

    public StatementRunner(ScriptTransaction transactions) {
        this.transactions = transactions;
    }

    public SessionEnvironment.Status status() {
        return new SessionEnvironment.Status(
                rowCount, lastError, fetchStatus, transactions.depth(), transactions.state(), caught);
    }

    /** Runs one statement, which leaves {@code @@ROWCOUNT} at 0 unless it calls {@link #count}. */
    public void perform(ScriptPosition at, Runnable statement) {
        if (Thread.currentThread().isInterrupted()) {
            // Not a ScriptError, so that no CATCH can keep a loop going.
            throw new BrokerException(BrokerException.CLOSED, "The script was interrupted at " + at + ".");
        }
        nextRowCount = 0;
        try {
            withinHeap(at, statement);
        } catch (ScriptError e) {
            if (transactions.isOpen() && OutOfMemory.isBehind(e)) {
                // Before a CATCH block can roll back, which would count as a failure of the messages.
                transactions.abandon(RollbackCause.excused(e));
            }
            rowCount = 0;
            transactions.failed(false);
            throw e;
        }
        rowCount = nextRowCount;
        lastError = 0;
    }

    public boolean test(ScriptPosition at, BooleanSupplier condition) {
        boolean[] holds = {false};
        perform(at, () -> holds[0] = condition.getAsBoolean());
        return holds[0];
    }

    public <T> T handle(ScriptError error, Supplier<T> handler) {
        ScriptError outer = caught;
        transactions.failed(aborts(error));
        noteError(error);
        caught = error;
        try {
            return handler.get();
        } finally {
            caught = outer;
        }
    }

    public void rethrow() {
        throw caught != null
                ? caught
                : new BrokerException(
                        SqlErrorNumber.RETHROW_OUTSIDE_CATCH,
                        "A THROW with no error of its own belongs in a CATCH block.");
    }

    /** Marks RAISERROR's error, which XACT_ABORT does not act on. */
    public ScriptError raised(ScriptError error) {
        raised = error;
        return error;
    }

    public void count(long rows) {
        nextRowCount = rows;
    }

    public void fetched(boolean found) {
        fetchStatus = found ? 0 : -1;
        count(found ? 1 : 0);
    }

    /** Sets {@code @@ERROR}. */
    public void noteError(ScriptError error) {
        lastError = error.errorNumber();
    }

    /** SET XACT_ABORT. */
    public void abortOnError(boolean on) {
        abortOnError = on;
    }

    public boolean abortsOnError() {
        return abortOnError;
    }

    /** Whether XACT_ABORT makes this error fail the transaction. */
    public boolean aborts(ScriptError error) {
        return abortOnError && !error.equals(raised);
    }

    private static void withinHeap(ScriptPosition at, Runnable statement) {
        at.run(() -> {
            try {
                statement.run();
            } catch (OutOfMemoryError e) {
                throw new BrokerException(
                        SqlErrorNumber.OUT_OF_MEMORY,
                        "The JVM ran out of memory for this statement. The store is intact. Have it hold fewer rows or bodies, as with TOP or WHERE. "
                                + OutOfMemory.remedy(),
                        e);
            }
        });
    }
}
