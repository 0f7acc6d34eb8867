package dev.parley.it.benchmark.scenario;

import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.equalTo;

import dev.parley.testing.PostgresServer;
import java.time.Duration;

/** Checks that the database has one booking for each message that was answered. */
final class BookingAudit {
    private final PostgresServer postgres;
    private final Duration patience;
    private long due;

    /** @param patience how long a booking may lag, as the database's branch can commit after the reply's */
    BookingAudit(PostgresServer postgres, Duration patience) {
        this.postgres = postgres;
        this.patience = patience;
    }

    void expectMore(int bookings) {
        due += bookings;
        await("one booking for each message").atMost(patience).until(this::count, equalTo(due));
    }

    private long count() {
        return Long.parseLong(postgres.query("SELECT count(*) FROM booking").get(0));
    }
}
