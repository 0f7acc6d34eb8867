package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.table.Tables;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransmissionLeaseTest {
    private static final UUID LEASE = new UUID(0, 1);

    /** Otherwise no other node would transmit for an hour after this one had died. */
    @Test
    void aNodeWhoseClockIsAheadHoldsTheLeaseForOneTermOnly(@TempDir Path directory) {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (LoopbackBroker site =
                new LoopbackBroker("fast", directory, true, () -> Instant.now().plus(Duration.ofHours(1)), threads)) {
            site.listenInClearText();

            Instant end = await().atMost(RemoteTest.PATIENCE)
                    .until(() -> leaseEnd(site), Optional::isPresent)
                    .orElseThrow();

            assertThat(end).isBeforeOrEqualTo(Instant.now().plusMillis(LoopbackBroker.PACE.leaseTime()));
        } finally {
            threads.shutdown();
        }
    }

    private static Optional<Instant> leaseEnd(LoopbackBroker site) {
        StoreTransaction store = site.broker.engine().store().begin();
        try {
            return store.row(Tables.LEASE, LEASE).map(lease -> Instant.ofEpochMilli(lease.expiresAt()));
        } finally {
            store.rollback();
        }
    }
}
