package dev.parley.engine.remote.inbound;

import dev.parley.engine.model.Content;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.security.BlockedException;
import dev.parley.engine.remote.wire.DialogCipher;
import dev.parley.engine.remote.wire.Digest;
import dev.parley.engine.remote.wire.Fragment;
import dev.parley.engine.remote.wire.Position;
import dev.parley.engine.store.Budget;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The large messages that are arriving in fragments, within a bound on memory. Lost fragments are sent again. */
public final class Reassembly {

    /**
     * Identifies a partial message. Anybody can use a dialog's id before the dialog is stored, so the dialog key keeps
     * the fragments of different senders apart.
     */
    private record Owner(UUID remote, ByteBuffer key) {}

    private static final class Partial {
        final long sequence;
        final @Nullable Digest digest;
        final byte[] envelope;
        final byte[] body;
        int filled;
        long touchedAt;

        Partial(Fragment first, @Nullable Digest digest) {
            this.digest = digest;
            sequence = first.at().sequence();
            envelope = new byte[first.envelopeSize()];
            body = new byte[first.size() - envelope.length];
        }

        int size() {
            return envelope.length + body.length;
        }

        void append(byte[] bytes) {
            int ofEnvelope = Math.min(bytes.length, Math.max(0, envelope.length - filled));
            System.arraycopy(bytes, 0, envelope, Math.min(filled, envelope.length), ofEnvelope);
            System.arraycopy(bytes, ofEnvelope, body, Math.max(0, filled - envelope.length), bytes.length - ofEnvelope);
            filled += bytes.length;
        }

        boolean goesOnWith(Fragment fragment) {
            return fragment.at().equals(new Position(sequence, filled))
                    && fragment.size() == size()
                    && fragment.envelopeSize() == envelope.length;
        }
    }

    private final Map<Owner, Partial> partials = new HashMap<>();
    private final TransportSettings settings;
    private final BodyBudget budget;

    Reassembly(TransportSettings settings, BodyBudget budget) {
        this.budget = budget;
        this.settings = settings;
    }

    /**
     * Adds a fragment of the next message, and returns the content once it is complete. The digest includes that
     * message.
     */
    Optional<Content> add(
            RemoteEndpoint remote,
            @Nullable DialogCipher cipher,
            Fragment fragment,
            @Nullable Digest digest,
            long now) {
        Owner owner = owner(remote, cipher);
        // Two copies of the sender's store can each have a message with this number, and their fragments must not mix.
        Partial partial =
                partials.computeIfPresent(owner, (unused, held) -> Objects.equals(held.digest, digest) ? held : null);
        if (fragment.at().offset() == 0
                && (partial == null || partial.sequence != fragment.at().sequence())) {
            partials.remove(owner);
            if (!fragment.isWhole()) {
                makeRoom(fragment.size(), now);
            }
            partial = allocate(fragment, digest);
            partials.put(owner, partial);
        }
        if (partial == null || !partial.goesOnWith(fragment)) {
            return Optional.empty();
        }
        partial.append(fragment.bytes());
        partial.touchedAt = now;
        if (partial.filled < partial.size()) {
            return Optional.empty();
        }
        partials.remove(owner);
        return Optional.of(new Content(partial.body, partial.envelope));
    }

    Position reached(RemoteEndpoint remote, @Nullable DialogCipher cipher) {
        Partial partial = partials.isEmpty() ? null : partials.get(owner(remote, cipher));
        return new Position(
                remote.stored(), partial != null && partial.sequence == remote.stored() ? partial.filled : 0);
    }

    /** Drops the partial messages whose senders have stopped sending. */
    void expire(long now) {
        dropIdleSince(now - 2 * settings.longestDelay());
    }

    /** Tells the budget how many bytes the partial messages have, and returns that. */
    long report() {
        long held = partials.values().stream().mapToLong(Partial::size).sum();
        budget.inTransit(BodyBudget.Direction.INBOUND, held);
        return held;
    }

    private static Partial allocate(Fragment first, @Nullable Digest digest) {
        try {
            return new Partial(first, digest);
        } catch (OutOfMemoryError e) {
            throw new BlockedException("Its JVM ran out of memory for a message of %d bytes, which is sent again. %s"
                    .formatted(first.size(), OutOfMemory.remedy()));
        }
    }

    private void makeRoom(int size, long now) {
        if (!hasRoomFor(size)) {
            dropIdleSince(now - settings.delayAfter(2));
        }
        if (!hasRoomFor(size)) {
            throw new BlockedException("It is busy with other large messages. This one is sent again shortly.");
        }
    }

    private boolean hasRoomFor(int size) {
        return partials.isEmpty()
                || (report() + size <= Fragment.MOST_HELD_BYTES
                        && (size <= Budget.SMALL_BYTES || budget.hasRoomInTransit(size)));
    }

    private void dropIdleSince(long time) {
        partials.values().removeIf(partial -> partial.touchedAt < time);
    }

    private static Owner owner(RemoteEndpoint remote, @Nullable DialogCipher cipher) {
        return new Owner(remote.handle(), ByteBuffer.wrap(cipher == null ? new byte[0] : cipher.key()));
    }
}
