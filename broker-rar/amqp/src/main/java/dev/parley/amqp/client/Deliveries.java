package dev.parley.amqp.client;

import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Span;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.transaction.Prefetch;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Modified;
import org.apache.qpid.proton.amqp.messaging.Outcome;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;

/** The messages that one consumer has been sent, and what its outcomes mean for each. */
final class Deliveries {
    private static final RollbackCause LOST =
            RollbackCause.of("The AMQP client was lost before it settled the message.");
    private static final RollbackCause FAILED = RollbackCause.of("The AMQP client could not process the message.");
    private static final RollbackCause RELEASED_AGAIN =
            RollbackCause.of("The AMQP client has released the message again.");

    private record Sent(Span message, boolean inGroup) {}

    private final Prefetch prefetch;
    private final Window window;
    private final Map<Long, Sent> unsettled = new LinkedHashMap<>();
    private int inGroups;

    /** Those that a rollback took from the consumer, since it put an earlier message of their group back. */
    private final Set<Long> withdrawn = new HashSet<>();

    private final Set<Span> released = new HashSet<>();

    Deliveries(Prefetch prefetch, Window window) {
        this.prefetch = prefetch;
        this.window = window;
    }

    int unsettled() {
        return unsettled.size();
    }

    int inGroups() {
        return inGroups;
    }

    boolean hasWithdrawn() {
        return !withdrawn.isEmpty();
    }

    void add(long tag, Received received) {
        Sent sent = new Sent(received.span(), !Handles.isPlain(received.group()));
        unsettled.put(tag, sent);
        inGroups += sent.inGroup() ? 1 : 0;
    }

    /** Forgets a delivery that the client has accepted, and returns its message. Empty if it has had an outcome before. */
    Optional<Span> accepted(long tag) {
        if (withdrawn.contains(tag)) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The client has accepted a message that it got before a rollback, which put an earlier message of its group back."
                            + " Both stay in their queue. Attach again, and after a rollback release the messages that were fetched ahead.");
        }
        return remove(tag);
    }

    /** For any outcome but {@link Accepted}. */
    void refused(long tag, Outcome outcome) {
        withdrawn.remove(tag);
        remove(tag).ifPresent(message -> {
            if (outcome instanceof Rejected rejected) {
                prefetch.fail(message, causeOf(rejected));
            } else if (outcome instanceof Modified modified && Boolean.TRUE.equals(modified.getDeliveryFailed())) {
                prefetch.fail(message, FAILED);
            } else if (isReleasedAgain(message)) {
                prefetch.fail(message, RELEASED_AGAIN);
            } else {
                prefetch.release(message);
            }
        });
    }

    void rolledBack() {
        unsettled.forEach((tag, sent) -> {
            if (!prefetch.holds(sent.message())) {
                withdrawn.add(tag);
            }
        });
    }

    /** Only the oldest message is blamed for a lost client, as the others have most likely just been fetched ahead. */
    void returnAll(Departure how) {
        boolean blames = how == Departure.LOST;
        for (Sent sent : unsettled.values()) {
            if (how == Departure.CLOSED || how == Departure.DETACHED) {
                prefetch.release(sent.message());
            } else if (blames) {
                prefetch.fail(sent.message(), LOST);
            } else {
                prefetch.abandon(sent.message());
            }
            blames = false;
        }
        unsettled.clear();
        inGroups = 0;
    }

    /**
     * Some clients release what their application has failed on, which would come back for ever. One in transactions
     * releases what it has fetched ahead at each rollback, and that is not the message's fault.
     */
    private boolean isReleasedAgain(Span message) {
        if (released.size() > Window.LARGEST) {
            released.clear();
        }
        return !window.isTransacted() && !released.add(message);
    }

    private static RollbackCause causeOf(Rejected rejected) {
        ErrorCondition error = rejected.getError();
        return RollbackCause.of(
                error == null
                        ? "The AMQP client has rejected the message."
                        : "The AMQP client has rejected the message: "
                                + requireNonNullElse(error.getDescription(), error.getCondition()));
    }

    private Optional<Span> remove(long tag) {
        Optional<Sent> sent = Optional.ofNullable(unsettled.remove(tag));
        inGroups -= sent.filter(Sent::inGroup).isPresent() ? 1 : 0;
        return sent.map(Sent::message);
    }
}
