package dev.parley.engine.remote;

import dev.parley.admin.ForwardedMessage;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** A parcel that waits at this forwarder, as the views show it. */
record ForwardedRow(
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

    static ForwardedMessage of(Depot.Held held, long now, Pace pace) {
        Parcel parcel = held.parcel();
        Label label = parcel.label();
        return new ForwardedRow(
                label.conversation(),
                label.fromInitiator(),
                label.toService(),
                Optional.ofNullable(label.toBroker()),
                label.fromService(),
                label.fromBroker(),
                held.address().toString(),
                parcel.first().sequence(),
                parcel.first().offset() / Piece.LARGEST,
                parcel.hops(),
                Duration.ofMillis(pace.longestDelay()),
                Duration.ofMillis(now - held.since()));
    }
}
