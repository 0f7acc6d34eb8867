package dev.parley.amqp.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignOnThrottleTest {
    private static final SignOnThrottle.Key GUESSED = new SignOnThrottle.Key(InetAddress.getLoopbackAddress(), "app");

    private final SignOnThrottle throttle = new SignOnThrottle();

    @Test
    void eachFailureDoublesThePauseUpToFourSeconds() {
        assertThat(Stream.generate(() -> throttle.failed(GUESSED, 0).toMillis()).limit(6))
                .containsExactly(250L, 500L, 1_000L, 2_000L, 4_000L, 4_000L);
    }

    @Test
    void attemptsThatComeAtOnceTakeTurnsAndTheRestAreTurnedAway() {
        IntStream.range(0, 4).forEach(count -> throttle.failed(GUESSED, 0));

        assertThat(Stream.generate(() -> throttle.book(GUESSED, 0).map(Duration::toMillis))
                        .limit(3))
                .containsExactly(Optional.of(2_000L), Optional.of(4_000L), Optional.empty());
        assertThat(throttle.book(new SignOnThrottle.Key(GUESSED.host(), "other"), 0))
                .contains(Duration.ZERO);
    }

    @Test
    void aSuccessEndsThePauses() {
        throttle.failed(GUESSED, 0);

        throttle.succeeded(GUESSED);

        assertThat(throttle.book(GUESSED, 0)).contains(Duration.ZERO);
    }
}
