package dev.parley.engine.remote.relay;

import dev.parley.admin.ForwardedMessage;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.remote.wire.Fragment;
import dev.parley.engine.remote.wire.RoutingHeader;
import dev.parley.engine.remote.wire.Segment;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** A segment that waits at this forwarder, as the views show it. */
public record ForwardedRow(
        UUID conversationId,
        boolean isFromInitiator,
        String toService,
        Optional<String> toBrokerInstance,
        String fromService,
        UUID fromBrokerInstance,
        String nextAddress,
        long sequenceNumber,
        int fragmentNumber,
        int hopsRemaining,
        Duration timeToLive,
        Duration age)
        implements ForwardedMessage {

    public static ForwardedMessage of(ForwardBuffer.Held held, long now, TransportSettings settings) {
        Segment segment = held.segment();
        RoutingHeader routing = segment.routing();
        return new ForwardedRow(
                routing.conversation(),
                routing.fromInitiator(),
                routing.toService(),
                Optional.ofNullable(routing.toBroker()),
                routing.fromService(),
                routing.fromBroker(),
                held.address().toString(),
                segment.first().sequence(),
                segment.first().offset() / Fragment.LARGEST,
                segment.hops(),
                Duration.ofMillis(settings.longestDelay()),
                Duration.ofMillis(now - held.since()));
    }
}
