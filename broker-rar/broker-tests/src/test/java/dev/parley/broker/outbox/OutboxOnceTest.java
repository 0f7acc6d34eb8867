package dev.parley.broker.outbox;

import static dev.parley.broker.outbox.Application.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.outbox.OutboxDrain;
import dev.parley.engine.outbox.OutboxException;
import dev.parley.engine.outbox.OutboxTable;
import dev.parley.engine.store.Store;
import dev.parley.runtime.outbox.JdbcOutboxTable;
import dev.parley.runtime.outbox.TableName;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each row is posted once and in order, whatever happens between two steps. */
class OutboxOnceTest extends OutboxTest {

    /** Before and after each of the eight calls of a round, and the first of the next. */
    private static final int STEPS = 18;

    @ParameterizedTest
    @EnumSource
    void aKillOrAFailureBeforeOrAfterAnyStepLosesAndRepeatsNothing(Store store) {
        open(store);
        OutboxTable table = table();
        OutboxDrain next = node(table());

        atEachStep(
                table,
                () -> {
                    throw new Killed();
                },
                first -> {
                    assertThatThrownBy(() -> drain(first)).isInstanceOf(Killed.class);
                    app.post("Jobs", "c");
                    drain(next);
                });
        atEachStep(
                table,
                () -> {
                    throw new OutboxException("The connection is lost.", "Wait.", null);
                },
                first -> {
                    first.round();
                    app.post("Jobs", "c");
                    drain(first);
                    drain(first);
                });
    }

    @ParameterizedTest
    @EnumSource
    void aNodeThatStallsAtAnyStepNeitherRepeatsARowNorDeletesOneThatHasItsId(Store store) {
        open(store);
        OutboxDrain other = node(table());

        atEachStep(
                table(),
                () -> {
                    drain(other);
                    app.truncate();
                    app.post("Jobs", "c");
                },
                first -> {
                    drain(first);
                    drain(first);
                });
    }

    @Test
    void aTableThatIsMadeAgainAtAnyStepStartsAfresh() {
        open(Store.EMBEDDED);
        OutboxDrain other = node(table());
        for (int step = 0; step < 12; step++) {
            app.post("Mail", "old");
            AtomicBoolean replaced = new AtomicBoolean();
            OutboxTable table = at(step, table(), () -> {
                app.run("DROP TABLE parley_outbox, parley_outbox_owner");
                app.create();
                app.post("Jobs", "new");
                replaced.set(true);
                // With a receipt of its own, the new table no longer consults that of the old one.
                drain(other);
                app.post("Jobs", "newer");
            });
            boolean died = diesAfterPosting(table);
            drain(other);

            assertThat(died || replaced.get()).isTrue();
            assertThat(texts("JobQueue"))
                    .as("step %d", step)
                    .isEqualTo(replaced.get() ? List.of("new", "newer") : List.of());
        }
    }

    @Test
    void aNodeThatIsOvertakenGoesOnWithTheServiceWhoseTurnItWas() {
        open(Store.EMBEDDED);
        app.postNumbers("Jobs", 3_000);
        app.post("Mail", "a");
        AtomicInteger loads = new AtomicInteger();
        OutboxDrain drain = node(Calls.before(OutboxTable.class, table(), "load", () -> {
            if (loads.incrementAndGet() == 2) {
                postAndDie();
            }
        }));

        drain.round();
        assertThat(texts("MailQueue")).isEmpty();
        drain.round();

        assertThat(texts("MailQueue")).containsExactly("a");
        assertThat(app.rows()).isEqualTo(1_000);
    }

    @Test
    void aRowThatCommitsBehindHigherIdsIsPostedAndNoWriterWaits() {
        open(Store.EMBEDDED);
        app.post("Jobs", "first");
        Connection slow = app.begin();
        Application.post(slow, "Jobs", "slow");
        Connection undone = app.begin();
        Application.post(undone, "Jobs", "undone");
        app.post("Jobs", "fast");
        Connection parleys = app.connect();
        Application.run(
                parleys,
                POSTGRES
                        ? "SET default_transaction_isolation = 'repeatable read'"
                        : "SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");

        OutboxDrain drain = drain(node(table(parleys)));
        assertThat(texts("JobQueue")).containsExactly("first", "fast");
        assertThat(app.rows()).isZero();

        Application.run(slow, "COMMIT");
        Application.run(undone, "ROLLBACK");
        drain(drain);
        assertThat(texts("JobQueue")).containsExactly("slow");
    }

    @Test
    void aWriterDoesNotWaitWhileAnyOfParleysTransactionsIsOpen() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a", "b", "c");
        app.run("INSERT INTO parley_outbox (to_service) VALUES ('Jobs')");
        Connection writer = app.begin();
        Connection real = app.connect();
        // The rows have gone by the time of their DELETE, which at REPEATABLE READ would lock the end of the table.
        AtomicInteger statements = new AtomicInteger();
        Connection parleys = Calls.around(
                Connection.class,
                real,
                call -> {
                    if (call.equals("commit")) {
                        statements.set(0);
                        Application.post(writer, "Jobs", "never");
                        Application.run(writer, "ROLLBACK");
                        Application.run(writer, "BEGIN");
                    } else if (call.equals("prepareStatement") && statements.incrementAndGet() == 2) {
                        app.run("DELETE FROM parley_outbox WHERE id = 3");
                    }
                },
                call -> {});

        OutboxDrain drain = drain(node(table(parleys)));

        assertThat(drain.hasFailed()).isFalse();
        assertThat(obstacleOf(drain)).contains("neither body");
        assertThat(texts("JobQueue")).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @EnumSource
    void aReceiptOutlastsARestartAndHoldsUnderAnotherNameOfTheTable(Store store) {
        open(store);
        app.post("Jobs", "a");
        postAndDie();
        broker.close();
        app.post("Jobs", "b");

        start(settings(store));
        drain(node(
                new JdbcOutboxTable(new TableName(app.schema + ".parley_outbox"), Application.lending(app.connect()))));

        assertThat(texts("JobQueue")).containsExactly("a", "b");
    }

    @Test
    void aStaleReceiptSwallowsNoNewRowAndOutlastsTheOwnerRow() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a");
        postAndDie();
        app.truncate();
        app.post("Jobs", "b");
        postAndDie();
        app.run("DELETE FROM parley_outbox_owner");

        drain(node(table()));

        assertThat(texts("JobQueue")).containsExactly("a", "b");
    }

    @Test
    void theLastBatchIsNotRepeatedIfTheDatabaseLosesItsDelete() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a");
        String token = app.column("SELECT token FROM parley_outbox").get(0);
        OutboxDrain drain = drain(node(table()));

        app.truncate();
        app.run("INSERT INTO parley_outbox (to_service, group_key, body, token) VALUES ('Jobs', 'k', 'a', ?)", token);
        app.post("Jobs", "b");
        drain(drain);

        assertThat(texts("JobQueue")).containsExactly("a", "b");
    }

    @Test
    void aDeleteThatHasNoEffectStopsTheDrain() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a");
        app.run(
                POSTGRES
                        ? "CREATE RULE keep AS ON DELETE TO parley_outbox DO INSTEAD NOTHING"
                        : "CREATE TRIGGER keep BEFORE DELETE ON parley_outbox FOR EACH ROW SIGNAL SQLSTATE '45000'");
        OutboxDrain drain = drain(node(table()));
        app.post("Jobs", "b");

        assertThat(obstacleOf(drain(drain)))
                .contains(POSTGRES ? "still there after their DELETE" : "refuses a statement");
        assertThat(texts("JobQueue")).containsExactly("a");

        app.run(POSTGRES ? "DROP RULE keep ON parley_outbox" : "DROP TRIGGER keep");
        assertThat(obstacleOf(drain(drain))).isEmpty();
        assertThat(texts("JobQueue")).containsExactly("b");
    }

    /** For each point before or after a call of the table: posts a and b, has the event happen there, and expects a, b and c. */
    private void atEachStep(OutboxTable table, Runnable event, Consumer<OutboxDrain> scenario) {
        AtomicBoolean happened = new AtomicBoolean();
        for (int step = 0; step < STEPS; step++) {
            app.truncate();
            app.post("Jobs", "a", "b");

            scenario.accept(node(at(step, table, () -> {
                happened.set(true);
                event.run();
            })));

            assertThat(texts("JobQueue")).as("step %d", step).containsExactly("a", "b", "c");
            assertThat(app.rows()).as("step %d", step).isZero();
            assertThat(happened.getAndSet(false)).as("step %d", step).isTrue();
        }
    }

    private static OutboxTable at(int step, OutboxTable table, Runnable event) {
        AtomicInteger steps = new AtomicInteger();
        Consumer<String> count = call -> {
            if (steps.getAndIncrement() == step) {
                event.run();
            }
        };
        return Calls.around(OutboxTable.class, table, count, count);
    }
}
