package dev.parley.transport;

import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.ConnectionInfo.State;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.PeerPolicy;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the views show of a connection. Thread-safe. */
final class ConnectionStats {

    private record Snapshot(
            UUID id,
            String address,
            boolean isAccepted,
            State state,
            Instant connectedAt,
            Optional<Instant> loggedInAt,
            Instant lastActivityAt,
            Optional<String> principal,
            Optional<Integer> certificateId,
            Optional<String> cipher,
            Optional<String> failure,
            boolean isReceivingPaused,
            long sendBacklog,
            long bytesSent,
            long bytesReceived,
            long packetsSent,
            long packetsReceived)
            implements ConnectionInfo {}

    private final UUID id = UUID.randomUUID();
    private final InstantSource clock;
    private final Address address;
    private final boolean accepted;
    private final Instant connectedAt;
    private @Nullable Instant loggedInAt;
    private long lastActivityAt;
    private PeerPolicy.@Nullable Admitted admitted;
    private @Nullable String cipher;
    private @Nullable String failure;
    private long bytesSent;
    private long bytesReceived;
    private long packetsSent;
    private long packetsReceived;

    ConnectionStats(InstantSource clock, Address address, boolean accepted) {
        this.clock = clock;
        this.address = address;
        this.accepted = accepted;
        lastActivityAt = clock.millis();
        connectedAt = Instant.ofEpochMilli(lastActivityAt);
    }

    synchronized void admitted(PeerPolicy.Admitted verdict, @Nullable String cipherSuite) {
        admitted = verdict;
        cipher = cipherSuite;
    }

    synchronized void loggedIn() {
        lastActivityAt = clock.millis();
        loggedInAt = Instant.ofEpochMilli(lastActivityAt);
    }

    synchronized void failed(String reason) {
        failure = reason;
    }

    synchronized void sent(byte[] packet) {
        packetsSent++;
        bytesSent += packet.length;
        lastActivityAt = clock.millis();
    }

    synchronized void received(byte[] packet) {
        packetsReceived++;
        bytesReceived += packet.length;
        lastActivityAt = clock.millis();
    }

    synchronized ConnectionInfo describe(State state, boolean paused, long backlog) {
        return new Snapshot(
                id,
                address.toString(),
                accepted,
                state,
                connectedAt,
                Optional.ofNullable(loggedInAt),
                Instant.ofEpochMilli(lastActivityAt),
                Optional.ofNullable(admitted).map(PeerPolicy.Admitted::principal),
                Optional.ofNullable(admitted).map(PeerPolicy.Admitted::certificate),
                Optional.ofNullable(cipher),
                Optional.ofNullable(failure),
                paused,
                backlog,
                bytesSent,
                bytesReceived,
                packetsSent,
                packetsReceived);
    }
}
