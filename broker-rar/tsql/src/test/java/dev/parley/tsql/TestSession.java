package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.parley.engine.Engine;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.node.Limits;
import dev.parley.engine.vault.KeyFile;
import dev.parley.sqlite.SqliteStore;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.session.SessionOutput;
import dev.parley.tsql.session.SessionWaiter;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.value.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A session on the real engine and SQLite. Waiting moves its clock on, and takes no time. */
abstract class TestSession implements SessionOutput, SessionWaiter {

    static final String SERVICES = """
            CREATE QUEUE Web CREATE QUEUE Orders
            CREATE SERVICE Client ON QUEUE Web
            CREATE SERVICE Server ON QUEUE Orders ([DEFAULT])
            """;

    /** Leaves the initiator's handle in {@code @h}. */
    static final String DIALOG = """
            DECLARE @h UNIQUEIDENTIFIER;
            BEGIN DIALOG @h FROM SERVICE Client TO SERVICE 'Server';
            """;

    final List<String> notices = new ArrayList<>();
    final List<String> columns = new ArrayList<>();
    Engine engine;
    ScriptSession session;

    /** Runs when a query has found and sorted its rows, and has not yet given any. */
    Runnable afterSorting = () -> {};

    @TempDir
    Path files;

    private final AtomicLong millis =
            new AtomicLong(Instant.parse("2030-01-02T03:04:05.678Z").toEpochMilli());
    private final List<String> lines = new ArrayList<>();

    @BeforeEach
    final void open(@TempDir Path directory) {
        engine = new Engine(
                SqliteStore.open(directory),
                () -> Instant.ofEpochMilli(millis.get()),
                UUID::randomUUID,
                Limits.DEFAULT,
                new KeyFile(files.resolve("parley.key")));
        session = ScriptSession.open(ScriptBroker.of(engine), this, this);
    }

    @AfterEach
    final void close() {
        session.close();
        engine.close();
    }

    /** Each PRINT and each row that the script gives, with bars between the columns. */
    List<String> run(String script) {
        lines.clear();
        new BatchSplitter("s.sql", Scripts.NO_VARIABLES).read(script.lines(), session::run);
        return List.copyOf(lines);
    }

    /** Runs a script that must fail with this number, and gives the error. */
    ScriptError fails(int errorNumber, String script) {
        ScriptError error = catchThrowableOfType(ScriptError.class, () -> run(script));
        assertThat(error).as("the error of %s", script).isNotNull();
        assertThat(error.errorNumber()).as(error.getMessage()).isEqualTo(errorNumber);
        return error;
    }

    /** What the last script gave, also if it failed. */
    List<String> shown() {
        return lines;
    }

    void send(String... bodies) {
        run(DIALOG
                + Stream.of(bodies)
                        .map(body -> "SEND ON CONVERSATION @h ('" + body + "');")
                        .collect(Collectors.joining()));
    }

    List<String> waitingIn(String queue) {
        return run("SELECT CAST(message_body AS VARCHAR(MAX)) FROM " + queue + " ORDER BY queuing_order");
    }

    @Override
    public void result(Table rows) {
        columns.clear();
        columns.addAll(rows.columns());
        Stream<List<Value>> found = rows.rows();
        afterSorting.run();
        found.forEachOrdered(row -> lines.add(row.stream().map(Value::toString).collect(Collectors.joining("|"))));
    }

    @Override
    public void print(String text) {
        lines.add(text);
    }

    @Override
    public void notice(Notice notice) {
        notices.add(notice.toString());
    }

    @Override
    public boolean until(QualifiedName queue, Duration patience, BooleanSupplier attempt) {
        if (attempt.getAsBoolean()) {
            return true;
        }
        pause(patience);
        return false;
    }

    @Override
    public void pause(Duration length) {
        millis.addAndGet(length.toMillis());
    }
}
