package dev.parley.tsql.run;

import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.security.Caller;
import dev.parley.tsql.deploy.SessionDatabases;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.SessionEnvironment;
import dev.parley.tsql.expression.Variables;
import dev.parley.tsql.session.Cursor;
import dev.parley.tsql.session.DialogAccess;
import dev.parley.tsql.session.ProcedureAccess;
import dev.parley.tsql.session.ProcedureRun;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.session.ScriptTransaction;
import dev.parley.tsql.session.ScriptView;
import dev.parley.tsql.session.SessionDialogs;
import dev.parley.tsql.session.SessionOutput;
import dev.parley.tsql.session.SessionProcedures;
import dev.parley.tsql.session.SessionUsers;
import dev.parley.tsql.session.SessionWaiter;
import dev.parley.tsql.session.StatementRunner;
import dev.parley.tsql.session.WaitNotices;
import dev.parley.tsql.syntax.Batch;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.ScriptVariables;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.TokenizedBatch;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs batches one after another, as one connection to SQL Server would. For one thread. */
public final class ScriptSession implements AutoCloseable {

    private static final int MOST_NESTING = 8;

    private final ScriptBroker broker;
    private final SessionProcedures procedures;
    private final SessionDialogs dialogs;
    private final DialogAccess access;
    private final SessionOutput output;
    private final SessionUsers users;
    private final ScriptTransaction transactions;
    private final StatementRunner runner;
    private final ScriptView view;
    private final WaitNotices waitNotices;
    private final Map<String, Cursor> cursors = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final SessionDatabases databases = new SessionDatabases();
    private boolean unattended;
    private int nesting;

    private ScriptSession(
            ScriptBroker broker, Caller caller, SessionWaiter waiting, SessionOutput output, boolean definitionsOnly) {
        this(broker, caller, waiting, output, definitionsOnly, null);
    }

    /** {@code script} is the session whose procedure this one runs, if it runs one. */
    private ScriptSession(
            ScriptBroker broker,
            Caller caller,
            SessionWaiter waiting,
            SessionOutput output,
            boolean definitionsOnly,
            @Nullable ScriptSession script) {
        this.broker = broker;
        dialogs = script == null ? new SessionDialogs(broker.views()) : script.dialogs;
        access = script == null ? DialogAccess.ALL : new ProcedureAccess(dialogs);
        this.output = output;
        users = new SessionUsers(broker.catalogs(), caller);
        transactions = new ScriptTransaction(broker, users, definitionsOnly);
        procedures = new SessionProcedures(broker, dialogs, waiting, output);
        runner = new StatementRunner(transactions);
        view = new ScriptView(broker, users, transactions, procedures, runner);
        waitNotices = new WaitNotices(broker, users, procedures, output);
    }

    /**
     * Opens a session. It first does the background work that is due, such as timers that expired while the broker was
     * closed.
     */
    public static ScriptSession open(ScriptBroker broker, SessionWaiter waiting, SessionOutput output) {
        ScriptSession session = new ScriptSession(broker, Caller.OWNER, waiting, output, false);
        session.transactions.finishDueWork();
        return session;
    }

    /** Runs definitions and the guards around them, all or none. */
    public static void define(
            ScriptBroker broker, Caller caller, SessionWaiter waiting, SessionOutput output, String name, String text) {
        ScriptSession session = new ScriptSession(broker, caller, waiting, output, true);
        new BatchSplitter(name, new ScriptVariables(Map.of())).read(text, session::run);
        session.transactions.publish();
    }

    /**
     * Runs a batch as often as its GO says.
     *
     * @throws ScriptError at the first error that nothing catches; a transaction may still be open then
     */
    public void run(Batch batch) {
        for (int round = 0; round < batch.repeats(); round++) {
            run(batch, new Variables());
        }
    }

    /** Runs a batch once, with variables that earlier ones may have declared. */
    public void run(Batch batch, Variables variables) {
        try {
            new BatchParser(TokenizedBatch.of(batch), variables)
                    .forRunning(view::requireTable)
                    .run(this);
        } catch (ScriptError e) {
            runner.noteError(e);
            if (e.isUnsupported() || e.errorNumber() == SqlErrorNumber.SYNTAX) {
                // The script is at fault, so the rollback does not count as a failure of the messages.
                transactions.abandon(RollbackCause.excused(String.valueOf(e.getMessage())));
            } else if (runner.aborts(e)) {
                rollBack(e);
            }
            throw e;
        }
        procedures.activate();
    }

    /** Marks this as the session of a start-up script, which must not enable a restored copy. */
    public void unattended() {
        unattended = true;
    }

    /** Rolls back the open transaction, if any, with an error as the cause that its messages record. */
    public void rollBack(ScriptError cause) {
        transactions.abandon(RollbackCause.of("Msg " + cause.errorNumber() + ", " + cause.getMessage()));
    }

    @Override
    public void close() {
        transactions.abandon(RollbackCause.of("The script ended with its transaction open."));
    }

    public SessionEnvironment.Status status() {
        return runner.status();
    }

    public Instant now() {
        return view.now();
    }

    /** Runs dynamic SQL, in another database if one is given. Its USE and its SET options end with it. */
    void runNested(ScriptPosition at, @Nullable String inDatabase, Statement batch) {
        if (nesting == MOST_NESTING) {
            throw at.error(
                    SqlErrorNumber.NESTED_TOO_DEEP,
                    "Dynamic SQL is nested more than " + MOST_NESTING + " deep. Break it up.");
        }
        String shown = view.database();
        String used = databases.used();
        boolean aborts = runner.abortsOnError();
        nesting++;
        try {
            databases.use(inDatabase == null ? used : inDatabase);
            batch.run(this);
        } catch (ScriptError e) {
            transactions.failed(runner.aborts(e));
            throw e;
        } finally {
            nesting--;
            view.use(shown);
            databases.use(used);
            runner.abortOnError(aborts);
        }
    }

    /** A procedure may run as dbo, so nobody else can make one. Nor could a rollback take it back. */
    boolean mayKeepProcedures() {
        return !unattended
                && transactions.storesEachDefinition()
                && users.current().isOwner();
    }

    Statement parseProcedure(TokenizedBatch body) {
        return new BatchParser(body, new Variables()).forProcedure(view::requireTable);
    }

    /** Runs an activation procedure in a session of its own, whose results and PRINTs go to this one's output. */
    void runProcedure(TokenizedBatch body, Caller user, ProcedureRun run) {
        try (ScriptSession own = new ScriptSession(broker, user, run, output.withoutNotices(), false, this)) {
            own.view.use(view.database());
            run.execute(own.transactions, () -> own.parseProcedure(body).run(own));
        }
    }

    boolean isUnattended() {
        return unattended;
    }

    Scope scope() {
        return Scope.of(view);
    }

    StatementRunner runner() {
        return runner;
    }

    ScriptView view() {
        return view;
    }

    ScriptBroker broker() {
        return broker;
    }

    SessionDatabases databases() {
        return databases;
    }

    WaitNotices waitNotices() {
        return waitNotices;
    }

    SessionProcedures procedures() {
        return procedures;
    }

    SessionDialogs dialogs() {
        return dialogs;
    }

    DialogAccess access() {
        return access;
    }

    SessionUsers users() {
        return users;
    }

    SessionWaiter waiting() {
        return procedures;
    }

    SessionOutput output() {
        return output;
    }

    ScriptTransaction transactions() {
        return transactions;
    }

    Map<String, Cursor> cursors() {
        return cursors;
    }
}
