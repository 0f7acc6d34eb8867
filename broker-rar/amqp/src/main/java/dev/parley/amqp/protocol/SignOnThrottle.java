package dev.parley.amqp.protocol;

import dev.parley.amqp.limit.AmqpLimits;
import java.net.InetAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Slows down the guessing of passwords. After a failure, the attempts for that login from that host are checked one after
 * another, with growing pauses. Others are not held up. Only for the event loop.
 */
final class SignOnThrottle {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final int DOUBLINGS = 4;
    private static final long FORGOTTEN_NANOS = TimeUnit.MINUTES.toNanos(5);
    private static final int MOST_REMEMBERED = 1_000;

    record Key(InetAddress host, String login) {}

    private record Failures(int count, long nextCheck) {
        long pause() {
            return FIRST_PAUSE_NANOS << Math.min(count - 1, DOUBLINGS);
        }
    }

    private final Map<Key, Failures> failures = new LinkedHashMap<>();

    /** Books the attempt's turn, and returns the time until then. Empty if that is too far off. */
    Optional<Duration> book(Key key, long now) {
        Failures known = failures.get(key);
        if (known == null || now - known.nextCheck() > FORGOTTEN_NANOS) {
            failures.remove(key);
            return Optional.of(Duration.ZERO);
        }
        Duration wait = Duration.ofNanos(Math.max(0, known.nextCheck() - now));
        if (wait.compareTo(AmqpLimits.SIGN_ON_TIME.dividedBy(2)) > 0) {
            return Optional.empty();
        }
        failures.put(key, new Failures(known.count(), now + wait.toNanos() + known.pause()));
        return Optional.of(wait);
    }

    /** Returns how long the refusal is kept from the client. */
    Duration failed(Key key, long now) {
        Failures known = failures.remove(key);
        Failures counted = new Failures(known == null ? 1 : known.count() + 1, now);
        long next = now + counted.pause();
        failures.put(
                key,
                new Failures(
                        counted.count(), known != null && known.nextCheck() - next > 0 ? known.nextCheck() : next));
        if (failures.size() > MOST_REMEMBERED) {
            failures.remove(failures.keySet().iterator().next());
        }
        return Duration.ofNanos(counted.pause());
    }

    void succeeded(Key key) {
        failures.remove(key);
    }
}
