package dev.parley.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.store.StoreTransaction;
import dev.parley.postgres.script.Routines;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.store.StoreSamples;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The schema was made by a release with the same tables, whose function finds no messages. */
@Timeout(90)
class RoutinesTest {

    private static final String OTHER = "_0badf00d";

    private final PostgresServer server = PostgresServer.common();
    private final Schema schema = new Schema(PostgresServer.newSchemaName());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @BeforeEach
    void installAnotherRelease() {
        server.execute(schema.ddl().replace(Routines.suffix(schema), OTHER));
        server.execute(schema.qualify("CREATE OR REPLACE FUNCTION parley.services_with_messages" + OTHER
                + "() RETURNS SETOF integer LANGUAGE sql AS 'SELECT 0 WHERE false'"));
    }

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void aStartReplacesThemAndLeavesOtherPeoplesFunctions() {
        server.execute(
                schema.qualify("CREATE FUNCTION parley.report_20240101() RETURNS int LANGUAGE sql AS 'SELECT 1'"));

        assertOwnBodiesRun();

        assertThat(objectsEndingIn(OTHER)).isEmpty();
        assertThat(objectsEndingIn("_20240101")).hasSize(1);
    }

    @Test
    void aNodeOfThatReleaseKeepsItsOwnAndIsNotWaitedFor() {
        server.execute(
                schema.qualify(
                        "INSERT INTO parley.node (incarnation, format, seen_at) SELECT gen_random_uuid(), format, now() FROM parley.broker"));

        assertOwnBodiesRun();

        assertThat(objectsEndingIn(OTHER)).hasSameSizeAs(Routines.PARTS);
    }

    private void assertOwnBodiesRun() {
        try (PostgresStore store = Stores.own(schema, threads)) {
            StoreTransaction sending = store.begin();
            sending.commit(StoreSamples.adding(StoreSamples.endpoint(), 1));

            assertThat(store.servicesWithMessages()).hasSize(1);
        }
    }

    private List<String> objectsEndingIn(String suffix) {
        return server.query("""
                SELECT name FROM (SELECT proname, pronamespace FROM pg_proc UNION ALL SELECT relname, relnamespace FROM pg_class) o(name, place)
                WHERE place = '%s'::regnamespace AND right(name, 9) = '%s'""".formatted(schema.name(), suffix));
    }
}
