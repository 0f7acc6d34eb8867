package dev.parley.postgres;

import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.branch;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Rank;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.store.StoreFixture;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** MAX_QUEUE_READERS = 1 beside branches that are in doubt. */
class ReaderPlacesTest extends StoreFixture {

    private static final Claim.ReaderLimit ONE = new Claim.ReaderLimit(7, 1);
    private static final Claim LIMITED =
            new Claim(Set.of(SERVICE), Set.of(), Set.of(), Rank.LAST, Budget.of(1)).within(ONE);

    private final Schema schema = new Schema(PostgresServer.newSchemaName());

    private record Reader(StoreTransaction transaction, ConversationEndpoint endpoint) {
        void prepare(int number) {
            transaction.prepare(
                    branch(number), changes(changes -> changes.removed().add(endpoint.handle())));
        }
    }

    @Override
    protected Store open() {
        return Stores.own(schema, threads);
    }

    @Override
    @AfterEach
    protected void closeStore() {
        store.preparedBranches().forEach(branch -> store.finishPrepared(branch, false));
        super.closeStore();
    }

    @Test
    void otherGroupsFlowPastBranchesInDoubtAndStillOneAtATime() {
        for (int i = 0; i < 5; i++) {
            stored(endpoint(), 1);
        }
        nextReader().prepare(1);
        nextReader().prepare(2);

        Reader inSparePlace = nextReader();
        assertThat(tryReader()).isNull();
        store.finishPrepared(branch(1), true);
        assertThat(tryReader())
                .as("a reader in the place that the branch has freed")
                .isNull();

        inSparePlace.transaction().rollback();
        assertThat(tryReader()).isNotNull();
        assertThat(tryReader()).isNull();
    }

    @Test
    void readersThatScanShareThePlacesOfThoseThatClaim() {
        stored(endpoint(), 1);
        stored(endpoint(), 1);
        Reader claiming = nextReader();
        assertThat(mayScan()).isFalse();

        claiming.prepare(1);
        await().atMost(Duration.ofSeconds(30)).until(this::mayScan);

        assertThat(begin().takeReaderPlace(ONE)).isTrue();
        assertThat(tryReader()).isNull();
    }

    private boolean mayScan() {
        return peek(transaction -> transaction.takeReaderPlace(ONE));
    }

    private Reader nextReader() {
        return await().atMost(Duration.ofSeconds(30)).until(this::tryReader, Objects::nonNull);
    }

    private Reader tryReader() {
        StoreTransaction transaction = begin();
        ConversationEndpoint claimed = endpointOf(transaction.claim(LIMITED));
        if (claimed == null) {
            transaction.rollback();
            return null;
        }
        return new Reader(transaction, claimed);
    }
}
