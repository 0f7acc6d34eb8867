package dev.parley.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.listing.Lookup;
import dev.parley.engine.listing.RankRange;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.store.CostContract;
import dev.parley.testing.store.StoreSamples;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClaimCostTest extends CostContract {
    private final Schema schema = new Schema(PostgresServer.newSchemaName());

    @Override
    protected Store open() {
        return Stores.own(schema, threads);
    }

    /** A drained table keeps its pages, and the planner goes on taking it for empty while it fills again. */
    @Test
    void norAfterTheTablesWereVacuumedEmpty() throws Exception {
        PostgresServer server = PostgresServer.common();
        server.execute(
                schema.sql(ReadingCostTest.BACKLOG + "; DELETE FROM parley.message; DELETE FROM parley.endpoint"));
        server.execute(schema.sql("VACUUM parley.message, parley.endpoint"));

        takingTheNextGroupIsNoDearerBehindABacklog();
    }

    @Test
    void aDialogIsFoundWithoutALookAtItsBacklog() throws Exception {
        ConversationEndpoint small = stored(StoreSamples.endpoint(), 1);
        ConversationEndpoint large = stored(StoreSamples.endpoint(), 10_000);
        try (Connection connection = PostgresServer.common().connect();
                Statement sql = connection.createStatement()) {
            for (String read : List.of("parley.try_lock_dialog('%s', true)", "parley.member WHERE group_id = '%s'")) {
                ReadingCostTest.pagesRead(sql, schema.sql(read.formatted(small.handle())));
                int fewPages = ReadingCostTest.pagesRead(sql, schema.sql(read.formatted(small.handle())));
                assertThat(ReadingCostTest.pagesRead(sql, schema.sql(read.formatted(large.handle()))))
                        .as(read)
                        .isLessThan(fewPages + 20);
            }
        }
    }

    @Test
    void norBehindManyGroupsThatAnotherNodeHolds() throws Exception {
        commit(StoreSamples.changes(changes -> Stream.generate(StoreSamples::endpoint)
                .limit(3_000)
                .forEach(held -> {
                    changes.added().add(held);
                    changes.put().add(StoreSamples.put(held, 0));
                })));
        try (Connection otherNode = PostgresServer.common().connect();
                Statement sql = otherNode.createStatement()) {
            otherNode.setAutoCommit(false);
            sql.execute(schema.sql("SELECT FROM parley.conversation_group FOR NO KEY UPDATE"));
            stored(StoreSamples.endpoint(), 1);

            // The search starts at a random group.
            for (int i = 0; i < 3; i++) {
                assertThat(pagesToClaim(1, stored(StoreSamples.endpoint(), 0))).isLessThan(1_000);
            }
        }
    }

    @Override
    protected long pagesToClaimBeside(ConversationEndpoint held) throws SQLException {
        return Math.max(pagesToClaim(1, held), pagesToClaim(100, held));
    }

    private long pagesToClaim(int messages, ConversationEndpoint held) throws SQLException {
        String claim =
                schema.sql("parley.claim('{%d}', '{0}', '{}', '{}', %d, %d, 1000000, 1000000, NULL, NULL, true, false)"
                        .formatted(StoreSamples.SERVICE, Rank.LAST.key(), messages));
        StoreTransaction holder = holding(held);
        try (Connection connection = PostgresServer.common().connect();
                Statement sql = connection.createStatement()) {
            // This also reads the system catalogs, which would otherwise count.
            assertThat(sql.executeQuery("SELECT FROM " + claim).next()).isTrue();
            return ReadingCostTest.pagesRead(sql, claim);
        } finally {
            holder.rollback();
        }
    }

    @Override
    protected long pagesToLookUp(Lookup lookup) throws SQLException {
        String call = schema.sql("parley.look_up('{%d}', '{0}', '{%d}', 8, %s, %s, %s, %s)"
                .formatted(
                        StoreSamples.SERVICE,
                        RankRange.ALL.last(),
                        array(lookup.correlationKeys().stream()),
                        array(lookup.idKeys().stream()),
                        array(lookup.places().stream().map(Span::handle)),
                        array(lookup.places().stream().map(Span::first))));
        try (Connection connection = PostgresServer.common().connect();
                Statement sql = connection.createStatement()) {
            assertThat(sql.executeQuery("SELECT FROM " + call).next()).isTrue();
            return ReadingCostTest.pagesRead(sql, call);
        }
    }

    private static String array(Stream<?> values) {
        return values.map(String::valueOf).collect(Collectors.joining(",", "'{", "}'"));
    }
}
