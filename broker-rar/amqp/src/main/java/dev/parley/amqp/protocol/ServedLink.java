package dev.parley.amqp.protocol;

import dev.parley.BrokerException;
import dev.parley.amqp.client.Attachment;
import dev.parley.amqp.client.Client;
import dev.parley.amqp.client.Conditions;
import dev.parley.amqp.client.Departure;
import jakarta.jms.JMSException;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Link;
import org.jspecify.annotations.Nullable;

/** The event loop's side of a link. It passes the client's frames on to the worker, and answers when that is done. */
abstract class ServedLink<L extends Link> {
    final AmqpConnection connection;
    final L link;

    /** Only the worker uses it. */
    private Attachment.@Nullable Release release;

    ServedLink(AmqpConnection connection, L link) {
        this.connection = connection;
        this.link = link;
    }

    /** The client has attached it. */
    abstract void attach();

    /** The client has sent a transfer or a disposition. */
    abstract void update(Delivery delivery);

    /** The client has sent a flow. */
    void flow() {}

    /** On the worker. */
    abstract void leave(Client client, Departure how);

    /** Frees the memory that it counts. */
    abstract void discard();

    /** Whether either end has closed it. */
    final boolean isEnded() {
        return link.getLocalState() == EndpointState.CLOSED
                || link.getRemoteState() == EndpointState.CLOSED
                || link.getContext() != this;
    }

    /** Has the worker attach it, and then answers the client. */
    final <T> void attachWith(Attaching<T> attaching, Consumer<T> onWorker, Consumer<@Nullable String> onLoop) {
        connection.submit(client -> {
            try {
                Attachment<T> attached = attaching.attach(client);
                release = attached.release();
                onWorker.accept(attached.end());
                connection.execute(() -> {
                    if (!isEnded()) {
                        link.open();
                        onLoop.accept(attached.address());
                    }
                });
            } catch (JMSException | BrokerException e) {
                close(Conditions.of(e));
            }
        });
    }

    interface Attaching<T> {
        Attachment<T> attach(Client client) throws JMSException;
    }

    /** Closes it from this end. One that was never opened has no terminus, which tells the client that it is refused. For any thread. */
    public final void close(ErrorCondition why) {
        connection.execute(() -> closeNow(why));
    }

    final void closeNow(ErrorCondition why) {
        if (!isEnded()) {
            link.setCondition(why);
            link.close();
        }
    }

    /** The client has detached it, or ended its session. {@code done} is run on the event loop, with the error if there was one. */
    final void detach(Departure how, Consumer<@Nullable ErrorCondition> done) {
        // A client answers the broker's close with its own, which must not end a durable subscription.
        Departure meant = link.getLocalState() == EndpointState.CLOSED ? Departure.DISMISSED : how;
        link.setContext(null);
        discard();
        connection.submit(client -> {
            ErrorCondition error = leaveAndRelease(client, meant);
            connection.execute(() -> done.accept(error));
        });
    }

    private @Nullable ErrorCondition leaveAndRelease(Client client, Departure how) {
        leave(client, how);
        try {
            if (release != null) {
                release.run(how);
            }
            return null;
        } catch (JMSException | BrokerException e) {
            return Conditions.of(e);
        }
    }
}
