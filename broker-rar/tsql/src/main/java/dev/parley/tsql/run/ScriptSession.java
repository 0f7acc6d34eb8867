package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.security.Caller;
import dev.parley.engine.view.OwnChanges;
import dev.parley.tsql.deploy.SessionDatabases;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.SessionEnvironment;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.expression.Variables;
import dev.parley.tsql.session.Cursor;
import dev.parley.tsql.session.DialogAccess;
import dev.parley.tsql.session.ProcedureAccess;
import dev.parley.tsql.session.ProcedureRun;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.session.ScriptTransaction;
import dev.parley.tsql.session.SessionDialogs;
import dev.parley.tsql.session.SessionOutput;
import dev.parley.tsql.session.SessionProcedures;
import dev.parley.tsql.session.SessionUsers;
import dev.parley.tsql.session.SessionWaiter;
import dev.parley.tsql.session.WaitNotices;
import dev.parley.tsql.syntax.Batch;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.ScriptVariables;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.TokenizedBatch;
import dev.parley.tsql.views.TableResolver;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs batches one after another, as one connection to SQL Server would. For one thread. */
public final class ScriptSession implements SessionEnvironment, AutoCloseable {

    private static final Catalog NOTHING_DEFINED = new Catalog(0, Definitions.BUILT_IN);

    private static final int MOST_NESTING = 8;

    private final ScriptBroker broker;
    private final SessionProcedures procedures;
    private final SessionDialogs dialogs;
    private final DialogAccess access;
    private final SessionOutput output;
    private final SessionUsers users;
    private final ScriptTransaction transactions;
    private final WaitNotices waitNotices;
    private final Map<String, Cursor> cursors = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final SessionDatabases databases = new SessionDatabases();
    private String database = "parley";
    private boolean abortOnError;
    private boolean unattended;
    private long rowCount;
    private long nextRowCount;
    private int nesting;
    private int lastError;
    private int fetchStatus = -1;
    private @Nullable ScriptError caught;
    private @Nullable ScriptError raised;

    private ScriptSession(
            ScriptBroker broker, Caller caller, SessionWaiter waiting, SessionOutput output, boolean definitionsOnly) {
        this(broker, caller, waiting, output, definitionsOnly, null);
    }

    /** {@code script} is the session whose procedure this one runs, if it runs one. */
    private ScriptSession(
            ScriptBroker broker, Caller caller, SessionWaiter waiting, SessionOutput output, boolean definitionsOnly, @Nullable ScriptSession script) {
        this.broker = broker;
        dialogs = script == null ? new SessionDialogs(broker.views()) : script.dialogs;
        access = script == null ? DialogAccess.ALL : new ProcedureAccess(dialogs);
        this.output = output;
        users = new SessionUsers(broker.catalogs(), caller);
        transactions = new ScriptTransaction(broker, users, definitionsOnly);
        procedures = new SessionProcedures(broker, dialogs, waiting, output);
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
                    .forRunning(this::requireTable)
                    .run(this);
        } catch (ScriptError e) {
            lastError = e.errorNumber();
            if (e.isUnsupported() || e.errorNumber() == SqlErrorNumber.SYNTAX) {
                // The script is at fault, so the rollback does not count as a failure of the messages.
                transactions.abandon(RollbackCause.excused(String.valueOf(e.getMessage())));
            } else if (abortOnError && !e.equals(raised)) {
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

    @Override
    public Table table(List<String> name) {
        if (!TableResolver.listsByName(name)
                || queue(TableResolver.qualified(name)).isPresent()) {
            return tables(catalog(), transactions.ownChanges()).find(name);
        }
        // A script may ask for a name before each of thousands of CREATEs, so that must not cost a whole catalog.
        Function<Catalog, Table> view =
                catalog -> tables(catalog, Optional.empty()).find(name);
        return new Table(
                view.apply(NOTHING_DEFINED).columns(),
                needs -> view.apply(needs.required()
                                .apply("name")
                                .filter(wanted ->
                                        wanted.kind().isText() && !wanted.text().startsWith(TableResolver.QUEUE_TABLE))
                                .map(wanted -> transactions.definitions().catalogOf(wanted.text()))
                                .orElseGet(this::catalog))
                        .reader()
                        .apply(needs));
    }

    @Override
    public Optional<Queue> queue(QualifiedName name) {
        return transactions.definitions().queue(name);
    }

    @Override
    public Optional<Integer> procedureId(QualifiedName name) {
        return Optional.ofNullable(procedures.ids().get(name));
    }

    Catalog catalog() {
        return transactions.catalog();
    }

    @Override
    public String database() {
        return database;
    }

    @Override
    public String user() {
        return users.current().name();
    }

    @Override
    public Instant now() {
        return Instant.ofEpochMilli(broker.clock().millis());
    }

    @Override
    public Status status() {
        return new Status(rowCount, lastError, fetchStatus, transactions.depth(), transactions.state(), caught);
    }

    @Override
    public Optional<String> transmissionStatus(UUID handle) {
        return broker.views().transmissionQueue().onDialog(handle).withoutBodies().page(1).rows().stream()
                .filter(message -> users.current().isOwner()
                        || catalog()
                                .services()
                                .find(message.endpoint().service())
                                .filter(users.authorizer()::maySee)
                                .isPresent())
                .findFirst()
                .flatMap(MessageInfo::transmissionStatus);
    }

    @Override
    public Optional<byte[]> groupState(UUID group) {
        return transactions.call(statements -> statements.groupState(group));
    }

    /** Runs one statement, which leaves {@code @@ROWCOUNT} at 0 unless it calls {@link #count}. */
    void perform(ScriptPosition at, Runnable statement) {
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

    /** Runs dynamic SQL, in another database if one is given. Its USE and its SET options end with it. */
    void runNested(ScriptPosition at, @Nullable String inDatabase, Statement batch) {
        if (nesting == MOST_NESTING) {
            throw at.error(
                    SqlErrorNumber.NESTED_TOO_DEEP,
                    "Dynamic SQL is nested more than " + MOST_NESTING + " deep. Break it up.");
        }
        String shown = database;
        String used = databases.used();
        boolean aborts = abortOnError;
        nesting++;
        try {
            databases.use(inDatabase == null ? used : inDatabase);
            batch.run(this);
        } catch (ScriptError e) {
            transactions.failed(abortOnError && !e.equals(raised));
            throw e;
        } finally {
            nesting--;
            database = shown;
            databases.use(used);
            abortOnError = aborts;
        }
    }

    /** A procedure may run as dbo, so nobody else can make one. Nor could a rollback take it back. */
    boolean mayKeepProcedures() {
        return !unattended
                && transactions.storesEachDefinition()
                && users.current().isOwner();
    }

    Statement parseProcedure(TokenizedBatch body) {
        return new BatchParser(body, new Variables()).forProcedure(this::requireTable);
    }

    /** Runs an activation procedure in a session of its own, whose results and PRINTs go to this one's output. */
    void runProcedure(TokenizedBatch body, Caller user, ProcedureRun run) {
        try (ScriptSession own = new ScriptSession(broker, user, run, output.withoutNotices(), false, this)) {
            own.database = database;
            run.execute(own.transactions, () -> own.parseProcedure(body).run(own));
        }
    }

    boolean test(ScriptPosition at, Expression condition) {
        boolean[] holds = {false};
        perform(at, () -> holds[0] = condition.in(scope()).isTrue());
        return holds[0];
    }

    Statement.Flow handle(ScriptError error, Supplier<Statement.Flow> handler) {
        ScriptError outer = caught;
        transactions.failed(abortOnError && !error.equals(raised));
        lastError = error.errorNumber();
        caught = error;
        try {
            return handler.get();
        } finally {
            caught = outer;
        }
    }

    void rethrow() {
        throw caught != null
                ? caught
                : new BrokerException(
                        SqlErrorNumber.RETHROW_OUTSIDE_CATCH,
                        "A THROW with no error of its own belongs in a CATCH block.");
    }

    /** Marks RAISERROR's error, which XACT_ABORT does not act on. */
    ScriptError raised(ScriptError error) {
        raised = error;
        return error;
    }

    void count(long rows) {
        nextRowCount = rows;
    }

    void fetched(boolean found) {
        fetchStatus = found ? 0 : -1;
        count(found ? 1 : 0);
    }

    void use(String name) {
        database = name;
    }

    void abortOnError(boolean on) {
        abortOnError = on;
    }

    boolean isUnattended() {
        return unattended;
    }

    Scope scope() {
        return Scope.of(this);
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

    private void requireTable(List<String> name) {
        tables(catalog(), Optional.empty()).find(name);
    }

    private TableResolver tables(Catalog catalog, Optional<OwnChanges.Source> own) {
        return new TableResolver(
                broker.catalogs(), broker.views(), users.authorizer(), catalog, database, procedures.ids(), own);
    }
}
