package dev.parley.broker.outbox;

import static dev.parley.broker.outbox.Application.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.outbox.OutboxDrain;
import dev.parley.engine.outbox.OutboxException;
import dev.parley.engine.outbox.OutboxTable;
import dev.parley.engine.store.Store;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** The transactions that delete an outbox's rows. */
class OutboxLocksTest extends OutboxTest {

    @Test
    void aNodeThatFreezesBeforeItCommitsItsDeleteStopsNoOther() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a");
        postAndDie();
        app.post("Jobs", "b");
        OutboxDrain other = node(table());
        Connection frozen = Calls.before(Connection.class, app.connect(), "commit", () -> drain(other));
        OutboxTable.RowKey first = table().list(null, 1).get(0).key();

        assertThatThrownBy(() -> table(frozen).delete(List.of(first))).isInstanceOf(OutboxException.class);

        assertThat(other.hasFailed()).isFalse();
        assertThat(texts("JobQueue")).containsExactly("a", "b");
        assertThat(app.rows()).isZero();
    }

    @Test
    void rowsThatTheApplicationHasLockedAreWaitedForOnceAndNamedAsTheCause() {
        open(Store.EMBEDDED);
        app.postNumbers("Jobs", 900);
        Connection holder = app.begin();
        Application.column(holder, "SELECT id FROM parley_outbox FOR UPDATE");
        Connection parleys = app.connect();
        Application.run(parleys, POSTGRES ? "SET lock_timeout = '1s'" : "SET innodb_lock_wait_timeout = 1");
        String idleLimit = POSTGRES ? "SHOW idle_in_transaction_session_timeout" : "SELECT @@wait_timeout";
        List<String> usual = Application.column(parleys, idleLimit);
        OutboxDrain drain = node(table(parleys));

        drain.round();
        assertThat(obstacleOf(drain)).contains("End the transaction that has locked parley_outbox");
        assertThat(Application.column(parleys, idleLimit)).isEqualTo(usual);

        Application.run(holder, "COMMIT");
        assertThat(obstacleOf(drain(drain))).isEmpty();
        assertThat(texts("JobQueue")).isEqualTo(Application.numbers(900));
        assertThat(Application.column(parleys, idleLimit)).isEqualTo(usual);
    }

    @Test
    @DisabledIfSystemProperty(
            named = "test.outbox",
            matches = "mariadb",
            disabledReason = "MariaDB sets this for the whole server only")
    void theDeleteIsDurableWhereCommitsAreAsynchronous() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a");
        Connection real = app.connect();
        Application.run(real, "SET synchronous_commit = off");
        List<String> atCommit = new ArrayList<>();
        Connection watched = Calls.before(
                Connection.class,
                real,
                "commit",
                () -> atCommit.addAll(Application.column(real, "SHOW synchronous_commit")));

        table(watched).delete(List.of(table().list(null, 1).get(0).key()));

        assertThat(atCommit).containsExactly("local");
        assertThat(Application.column(real, "SHOW synchronous_commit")).containsExactly("off");
    }
}
