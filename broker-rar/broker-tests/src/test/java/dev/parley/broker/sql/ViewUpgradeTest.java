package dev.parley.broker.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.provider.StoreProviders;
import dev.parley.engine.upgrade.StoreMigration;
import dev.parley.postgres.script.StableViews;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.fixture.NetworkedBroker;
import dev.parley.testing.fixture.PostgresDump;
import dev.parley.testing.fixture.StoredFormat;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The views for DBAs keep their grants, and the views that are built on them, whatever happens to the schema. */
@Timeout(120)
class ViewUpgradeTest {

    @TempDir
    Path scratch;

    private final String role = PostgresServer.newSchemaName();
    private StoreLocation.Url store;
    private PostgresDump dba;

    @BeforeEach
    void buildOnTheViews() throws Exception {
        store = (StoreLocation.Url) StoredFormat.POSTGRES.empty(scratch);
        send(store, "first");
        dba = new PostgresDump(store);
        dba.execute("""
                CREATE ROLE %1$s; GRANT USAGE ON SCHEMA parley TO %1$s; GRANT SELECT ON parley.queue_messages TO %1$s;
                CREATE VIEW public.mine AS SELECT * FROM parley.queue_messages;
                ALTER VIEW public.mine OWNER TO %1$s""".formatted(role));
    }

    @AfterEach
    void close() throws Exception {
        dba.close();
    }

    @Test
    void theColumnsThatTheyReadCanBeChangedOnceTheyAreDetached() throws Exception {
        String change = "ALTER TABLE parley.tally DROP COLUMN bytes, ADD COLUMN bytes bigint NOT NULL DEFAULT 0;"
                + " ALTER TABLE parley.message ALTER COLUMN enqueued_at TYPE bigint;"
                + " ALTER TABLE parley.post_request ALTER COLUMN group_key TYPE text";
        assertThatThrownBy(() -> dba.execute(change)).hasMessageContaining("other objects depend on it");

        // Under a new name, the next start installs the routines again.
        dba.execute(StableViews.detachment() + change + "; ALTER SCHEMA parley RENAME TO \"re-named\"");
        send(in("re-named"), "second");

        assertThat(dba.column("SELECT message_text FROM public.mine")).containsOnly("first", "second");
    }

    @Test
    void aRenamedSchemaAndARestoredCopyShowTheirOwnMessages() throws Exception {
        dba.dumpAndRestoreAs("copy");
        dba.execute("ALTER SCHEMA parley RENAME TO \"re-named\"");
        send(store, "of a new broker");
        assertThat(dba.column("SELECT message_text FROM public.mine")).containsOnly("first");

        // A reader does not hold up the installation of the functions, as the views have not changed.
        try (PostgresDump reader = new PostgresDump(store)) {
            reader.execute("BEGIN; SELECT FROM public.mine");
            send(in("re-named"), "second");
        }
        new NetworkedBroker(in("copy"), scratch, Duration.ZERO).close();

        dba.execute("SET ROLE " + role);
        assertThat(dba.column("SELECT message_text FROM public.mine")).containsOnly("first", "second");
        assertThat(dba.column("SELECT message_text FROM copy.queue_messages")).containsOnly("first");
    }

    @Test
    void anotherReleasesViewIsReplacedUnlessItHasMoreColumns() throws Exception {
        dba.execute("""
                CREATE OR REPLACE VIEW parley.queue_messages AS %s;
                CREATE OR REPLACE VIEW parley.pending_requests AS SELECT *, 1 AS newer FROM (%s) later;
                ALTER SCHEMA parley RENAME TO "re-named\"""".formatted(
                        ofAnotherRelease("queue_messages") + " WHERE false", ofAnotherRelease("pending_requests")));
        assertThat(dba.column("SELECT message_text FROM public.mine")).isEmpty();

        send(in("re-named"), "second");

        assertThat(dba.column("SELECT message_text FROM public.mine")).containsOnly("first", "second");
        assertThat(dba.column("SELECT count(newer) FROM \"re-named\".pending_requests"))
                .containsOnly("0");
    }

    @Test
    void aMigrationDetachesParleysViewsAndWaitsForAUsersViewThatHasSuchAName() throws Exception {
        StoreLocation.Url released = (StoreLocation.Url) StoredFormat.POSTGRES.shop("1", scratch);
        try (PostgresDump old = new PostgresDump(released);
                StoreMigration migration = StoreProviders.database().migration(released)) {
            old.rollBackBranch();
            // The migration drops the view "dialog", which this stand-in for an earlier release's view would forbid.
            old.execute("""
                    CREATE VIEW parley.conversation_endpoints AS SELECT handle AS conversation_handle FROM parley.dialog parley_stable_0badf00d;
                    CREATE VIEW public.mine AS SELECT * FROM parley.conversation_endpoints;
                    CREATE VIEW parley.transmission_queue AS SELECT handle AS conversation_handle FROM parley.message""");

            assertThatThrownBy(() -> migration.run(line -> {}))
                    .hasMessageContaining("parley.transmission_queue has the name of a view of Parley's");
            assertThat(old.format()).isOne();

            old.execute("ALTER VIEW parley.transmission_queue RENAME TO ours");
            migration.run(line -> {});
            assertThat(old.column("SELECT message_text FROM parley.transmission_queue"))
                    .contains("early");
            assertThat(old.column("SELECT * FROM public.mine")).isNotEmpty();
        }
    }

    private String ofAnotherRelease(String view) throws Exception {
        return dba.column("SELECT rtrim(pg_get_viewdef('parley." + view + "'), ';')")
                .get(0)
                .replaceAll("parley_stable_\\w+", "parley_stable_0badf00d");
    }

    private StoreLocation.Url in(String schema) {
        return new StoreLocation.Url(store.login(), schema, 8);
    }

    private void send(StoreLocation to, String text) throws Exception {
        try (NetworkedBroker node = new NetworkedBroker(to, scratch, Duration.ZERO)) {
            node.broker.definitions().apply(BrokerTest.SERVICES);
            Cluster.client(node.broker, text);
        }
    }
}
