package dev.parley.it.benchmark.scenario;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.it.benchmark.app.Bookings;
import dev.parley.testing.PostgresServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BookingAuditTest {
    @Test
    void aMissingOrSurplusBookingFailsTheRound() {
        try (PostgresServer postgres = new PostgresServer()) {
            postgres.execute(Bookings.TABLE + "; INSERT INTO booking VALUES (0, 0), (1, 0)");
            BookingAudit audit = new BookingAudit(postgres, Duration.ofSeconds(3));
            audit.expectMore(2);

            assertThatThrownBy(() -> audit.expectMore(1)).hasMessageContaining("expected <3L> but was <2L>");

            postgres.execute("INSERT INTO booking VALUES (0, 1), (0, 1), (1, 1)");
            assertThatThrownBy(() -> audit.expectMore(1)).hasMessageContaining("expected <4L> but was <5L>");
        }
    }
}
