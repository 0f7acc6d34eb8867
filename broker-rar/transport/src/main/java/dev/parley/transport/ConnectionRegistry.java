package dev.parley.transport;

import dev.parley.admin.ConnectionInfo;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Network;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connections that are open, and the last few that failed. Thread-safe. */
final class ConnectionRegistry {

    private static final Logger LOG = LoggerFactory.getLogger(ConnectionRegistry.class);
    private static final int REMEMBERED = 32;
    private static final Duration REPEAT_WARNING = Duration.ofMinutes(1);

    /** The key of a failure. Those that differ only in time, or in the neighbour's source port, count as one. */
    private record Kind(String neighbour, String failure) {}

    private record Failure(ConnectionInfo connection, long warnedAt, Network.@Nullable Refusal refusal) {}

    private final List<PeerConnection> open = new ArrayList<>();
    private final Map<Kind, Failure> failures = new LinkedHashMap<>();

    synchronized void add(PeerConnection connection) {
        open.add(connection);
    }

    synchronized void remove(PeerConnection connection) {
        open.remove(connection);
    }

    synchronized List<PeerConnection> open() {
        return List.copyOf(open);
    }

    /** The accepted connections that have logged in, or those that have not, the oldest first. */
    synchronized List<PeerConnection> accepted(boolean loggedIn) {
        return open.stream()
                .filter(connection -> connection.isAccepted() && connection.isOpen() == loggedIn)
                .toList();
    }

    synchronized void failed(
            ConnectionInfo connection, Address address, String failure, Network.@Nullable Refusal refusal) {
        Kind kind = new Kind(connection.isAccepted() ? address.host() : address.toString(), failure);
        Failure earlier = failures.remove(kind);
        long warnedAt = System.nanoTime();
        if (earlier != null && warnedAt - earlier.warnedAt() < REPEAT_WARNING.toNanos()) {
            warnedAt = earlier.warnedAt();
        } else {
            LOG.warn("The connection {} {} failed. {}", connection.isAccepted() ? "from" : "to", address, failure);
        }
        failures.put(kind, new Failure(connection, warnedAt, refusal));
        if (failures.size() > REMEMBERED) {
            failures.remove(failures.keySet().iterator().next());
        }
    }

    synchronized List<ConnectionInfo> describe() {
        return Stream.concat(
                        open.stream()
                                .filter(connection -> !connection.isClosed())
                                .map(PeerConnection::describe),
                        failures.values().stream().map(Failure::connection))
                .toList();
    }

    synchronized List<Network.Refusal> refusals() {
        return failures.values().stream()
                .flatMap(failure -> Stream.ofNullable(failure.refusal()))
                .toList();
    }
}
