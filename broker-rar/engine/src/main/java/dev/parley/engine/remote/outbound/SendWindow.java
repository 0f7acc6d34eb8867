package dev.parley.engine.remote.outbound;

import dev.parley.engine.link.Link;
import dev.parley.engine.model.Message;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.wire.Digest;
import dev.parley.engine.remote.wire.Fragment;
import dev.parley.engine.remote.wire.Position;
import dev.parley.engine.remote.wire.Segment;
import dev.parley.engine.store.Budget;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What one dialog has sent on one link and is waiting to have acknowledged. Losing it only causes repeats. */
final class SendWindow {
    /** The most bytes that a dialog has unacknowledged. */
    private static final int WINDOW = 512 << 10;

    private static final Budget ONE_SEGMENT = new Budget(1024, Fragment.LARGEST / 2);

    /** While a segment is unacknowledged, new messages wait for up to this long, so that they go in batches. */
    private static final long GATHER_MILLIS = 10;

    private record Sent(Position end, int bytes) {}

    /** A message, and the digest that includes it. */
    private record Outgoing(Message message, Digest digest) {}

    private final Link link;
    private final Deque<Sent> unacknowledged = new ArrayDeque<>();
    private Position acknowledged;
    private Position next;
    private int bytes;
    private long heardAt;
    private long drainedAt = Long.MIN_VALUE;
    private boolean errorSent;
    private byte[] credentials = Segment.NO_CREDENTIALS;

    /** The digest of the messages before the one at {@link #next}. */
    private Digest digest;

    /** The message that is going in fragments. */
    private @Nullable Outgoing large;

    SendWindow(Link link, RemoteEndpoint remote, long now) {
        this.link = link;
        acknowledged = remote.acknowledged();
        next = acknowledged;
        digest = remote.state().acknowledgedDigest;
        heardAt = now;
    }

    Link link() {
        return link;
    }

    byte[] credentials() {
        return credentials;
    }

    long heardAt() {
        return heardAt;
    }

    long heldBytes() {
        return large == null ? 0 : large.message().content().size();
    }

    /** Where the next read from the store starts; empty in the middle of a large message. */
    OptionalLong nextRead() {
        return large == null ? OptionalLong.of(next.sequence()) : OptionalLong.empty();
    }

    boolean isFullyAcknowledged() {
        return unacknowledged.isEmpty() && !errorSent && large == null;
    }

    boolean isGathering(long now) {
        return link.isOpen() && !unacknowledged.isEmpty() && drainedAt > now - GATHER_MILLIS;
    }

    boolean hasRoom() {
        return bytes < WINDOW && !errorSent;
    }

    /** Updates the window from the acknowledged position. Returns whether that has changed since the last call. */
    boolean advance(RemoteEndpoint remote, long now) {
        Position position = remote.acknowledged();
        if (position.equals(acknowledged)) {
            return false;
        }
        boolean outsideWindow = position.isBefore(acknowledged) || next.isBefore(position);
        while (!unacknowledged.isEmpty()
                && (outsideWindow || !position.isBefore(unacknowledged.element().end()))) {
            bytes -= unacknowledged.remove().bytes();
        }
        if (outsideWindow) {
            next = position;
            digest = remote.state().acknowledgedDigest;
            large = large != null && large.message().sequence() == next.sequence() ? large : null;
        }
        acknowledged = position;
        heardAt = now;
        return true;
    }

    /** The next segment, which then counts as sent; empty if there is nothing more just now. */
    Optional<Segment> nextSegment(RemoteEndpoint remote, SegmentBuilder builder, LongSupplier clock) {
        credentials = builder.credentials();
        List<Digest> digests = new ArrayList<>(List.of(digest));
        List<Fragment> fragments = nextFragments(remote, builder, digests);
        // The time is taken after the read, as reading a large message can take longer than the retry delay.
        long now = clock.getAsLong();
        if (fragments.isEmpty()) {
            drainedAt = now;
            return Optional.empty();
        }
        if (unacknowledged.isEmpty()) {
            heardAt = now;
        }
        Segment segment = builder.carrying(fragments, digests);
        unacknowledged.add(new Sent(next, segment.size()));
        bytes += segment.size();
        return Optional.of(segment);
    }

    void errorSent(long now) {
        errorSent = true;
        heardAt = now;
    }

    /** Adds the digest after each fragment's message to {@code digests}. */
    private List<Fragment> nextFragments(RemoteEndpoint remote, SegmentBuilder builder, List<Digest> digests) {
        List<Fragment> fragments = new ArrayList<>();
        int room = Fragment.LARGEST;
        for (Message message : large != null ? List.of(large.message()) : remote.unsent(next.sequence(), ONE_SEGMENT)) {
            // A gap means that an acknowledgement has come to another node since the remote endpoint was read.
            if (message.sequence() != next.sequence()) {
                break;
            }
            Fragment fragment =
                    Fragment.of(message, next.offset() < message.content().size() ? next.offset() : 0);
            room -= fragment.encodedSize();
            if (room < 0 && !fragments.isEmpty()) {
                break;
            }
            Digest after = large != null ? large.digest() : builder.digestAfter(digest, message);
            fragments.add(fragment);
            digests.add(after);
            next = fragment.end();
            large = next.offset() > 0 ? new Outgoing(message, after) : null;
            digest = large == null ? after : digest;
        }
        return fragments;
    }
}
