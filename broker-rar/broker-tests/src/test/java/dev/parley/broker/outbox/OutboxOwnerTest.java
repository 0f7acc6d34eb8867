package dev.parley.broker.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.outbox.OutboxDrain;
import dev.parley.engine.outbox.OutboxTable;
import dev.parley.engine.outbox.Outboxes;
import dev.parley.engine.provider.BrokerCopy;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.provider.StoreProviders;
import dev.parley.engine.store.Store;
import dev.parley.runtime.config.Settings;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Only one broker drains a table, whatever is copied or restored. */
class OutboxOwnerTest extends OutboxTest {

    @Test
    void aRestoredBrokerWaitsForTheOperatorAndThenGoesOnFromItsReceipt() {
        restoreWithAPendingReceipt();
        OutboxDrain drain = drain(node(table()));
        assertThat(obstacleOf(drain)).contains("restored copy");
        assertThat(app.rows()).isEqualTo(2);

        execute("ALTER DATABASE CURRENT SET ENABLE_BROKER");
        drain(drain);

        assertThat(texts("JobQueue")).containsExactly("a", "b");
    }

    @Test
    void aCopyThatBecomesANewBrokerLeavesTheTableToTheOriginalUntilItIsHandedOver() {
        restoreWithAPendingReceipt();
        execute("ALTER DATABASE CURRENT SET NEW_BROKER");
        OutboxDrain drain = drain(node(table()));
        assertThat(obstacleOf(drain)).contains("belongs to broker " + broker.id(), "DELETE FROM parley_outbox_owner");
        assertThat(app.rows()).isEqualTo(2);

        app.run("DELETE FROM parley_outbox_owner");
        drain(drain);

        assertThat(texts("JobQueue")).endsWith("b").doesNotHaveDuplicates();
        assertThat(app.rows()).isZero();
    }

    @Test
    void aBrokerThatIsDisabledAfterItHasReadTheRowsDoesNotPostThem() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a");
        AtomicInteger claims = new AtomicInteger();

        drain(node(Calls.before(OutboxTable.class, table(), "claim", () -> {
            if (claims.incrementAndGet() == 2) {
                execute("ALTER DATABASE CURRENT SET DISABLE_BROKER");
            }
        })));

        assertThat(app.rows()).isOne();
    }

    @Test
    void aMoveToPostgresTakesTheReceiptAndTheTableAlong() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a");
        postAndDie();
        app.post("Jobs", "b");
        broker.close();

        StoreLocation target = Settings.resolve(settings(Store.POSTGRES), null).location();
        BrokerCopy.move(directory.resolve("store"), (StoreLocation.Url) target, progress -> {});
        start(settings(Store.POSTGRES));
        drain(node(table()));

        assertThat(texts("JobQueue")).containsExactly("a", "b");
    }

    @Test
    void aNodeRefusesASecondTableWithTheIdOfItsFirst() throws SQLException {
        open(Store.EMBEDDED);
        Outboxes outboxes = broker.engine().outboxes();
        assertThat(obstacleOf(outboxes.add("original", table()).drain())).isEmpty();
        try (Application copy = new Application()) {
            copy.run("INSERT INTO parley_outbox_owner SELECT * FROM " + app.schema + ".parley_outbox_owner");
            copy.post("Jobs", "a");
            OutboxDrain second = outboxes.add("copy", table(copy.connect())).drain();

            assertThat(obstacleOf(drain(second))).contains("same table or a copy");
            assertThat(copy.rows()).isOne();

            copy.run("DELETE FROM parley_outbox_owner");
            assertThat(obstacleOf(drain(second))).isEmpty();
            assertThat(texts("JobQueue")).containsExactly("a");
        }
    }

    private void restoreWithAPendingReceipt() {
        open(Store.EMBEDDED);
        app.post("Jobs", "a");
        postAndDie();
        app.post("Jobs", "b");
        broker.engine().store().backUp(directory.resolve("backup"));
        StoreProviders.embedded().restore(directory.resolve("backup"), directory.resolve("restored"));
        start(Map.of("store", directory.resolve("restored").toString()));
    }
}
