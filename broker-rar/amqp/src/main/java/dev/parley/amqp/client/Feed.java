package dev.parley.amqp.client;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.monitor.ConsumerMonitor;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import org.apache.qpid.proton.amqp.messaging.Outcome;
import org.jspecify.annotations.Nullable;

/** Gives a receiving link its messages, as far as its credit goes. */
public abstract class Feed {
    /** The delay that means that only an event makes more work. */
    static final long NEVER = Long.MAX_VALUE;

    /** The most messages for one link before the connection's other links and commands have their turn. */
    static final int TURN = 32;

    final ClientContext context;
    final SourceRequest request;
    final Outlet outlet;

    private Credit credit = Credit.NONE;
    private long sent;
    private @Nullable ConsumerMonitor monitor;

    Feed(ClientContext context, SourceRequest request, Outlet outlet) {
        this.context = context;
        this.request = request;
        this.outlet = outlet;
    }

    public void flow(Credit given) {
        credit = given;
    }

    /** Does what is due, and returns the nanoseconds until more is. */
    abstract long work() throws JMSException;

    /** {@code settled} is whether the client has forgotten the delivery, and so need not be answered. */
    abstract void outcome(long tag, Outcome outcome, boolean settled);

    /** Does nothing a second time. */
    abstract void close(Departure how);

    /** How many of its messages have no outcome yet. */
    int unsettled() {
        return 0;
    }

    /** Lists it in the views, until {@link #hide}. */
    final Feed shownAs(ConsumerMonitor.Subject subject) {
        monitor = context.monitor().attached(subject);
        return this;
    }

    final void report() {
        requireNonNull(monitor).update(creditLeft(), unsettled(), sent);
    }

    final void hide() {
        requireNonNull(monitor).close();
    }

    final long creditLeft() {
        return credit.total() - sent;
    }

    final boolean isDraining() {
        return credit.drain() && creditLeft() > 0;
    }

    /** Uses one credit, and returns the tag for its message. */
    final long nextTag() {
        return sent++;
    }

    /** Call when there is no message to send. */
    final void endDrain() {
        if (isDraining()) {
            outlet.drained(credit);
            credit = new Credit(sent, false);
        }
    }

    final void requireFits(byte[] message) throws MessageFormatException {
        if (message.length > request.largestMessage()) {
            throw new MessageFormatException(
                    "The next message has %d bytes, and this link takes at most %d. It stays in its queue. Raise the link's max-message-size."
                            .formatted(message.length, request.largestMessage()));
        }
    }
}
