package dev.parley.amqp.protocol;

import static java.util.Objects.requireNonNull;

import dev.parley.amqp.client.Conditions;
import dev.parley.amqp.client.Departure;
import dev.parley.amqp.limit.AmqpLimits;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.engine.Endpoint;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Event;
import org.apache.qpid.proton.engine.Link;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.apache.qpid.proton.engine.Session;

/** The sessions and links of one connection. */
final class Endpoints {
    private static final int MOST_REFUSALS = 32;

    private final AmqpConnection connection;
    private final AmqpPort port;
    private final Map<Session, Set<ServedLink<?>>> sessions = new HashMap<>();

    /** Those that have been refused count too, as Proton keeps them until the client lets go. */
    private int count;

    private int refusals;

    Endpoints(AmqpConnection connection, AmqpPort port) {
        this.connection = connection;
        this.port = port;
    }

    void handle(Event event) {
        ServedLink<?> served =
                event.getLink() != null && event.getLink().getContext() instanceof ServedLink<?> known ? known : null;
        switch (event.getType()) {
            case SESSION_REMOTE_OPEN -> begin(event.getSession());
            case SESSION_REMOTE_CLOSE -> end(event.getSession());
            case LINK_REMOTE_OPEN -> attach(event.getLink());
            case LINK_REMOTE_CLOSE -> Optional.ofNullable(served).ifPresent(link -> detach(link, true));
            case LINK_REMOTE_DETACH -> Optional.ofNullable(served).ifPresent(link -> detach(link, false));
            case LINK_FLOW -> Optional.ofNullable(served).ifPresent(ServedLink::flow);
            case DELIVERY -> Optional.ofNullable(served).ifPresent(link -> link.update(event.getDelivery()));
            default -> {}
        }
    }

    void close() {
        forget(count);
    }

    private void begin(Session session) {
        Optional<ErrorCondition> refusal = count();
        sessions.put(session, new LinkedHashSet<>());
        session.open();
        refusal.ifPresent(why -> {
            session.setCondition(why);
            session.close();
        });
    }

    private void end(Session session) {
        Set<ServedLink<?>> links = requireNonNull(sessions.remove(session));
        links.forEach(link -> link.detach(departure(session, Departure.DETACHED), error -> {}));
        connection.submit(client -> connection.execute(() -> {
            session.close();
            session.free();
            forget(1 + links.size());
        }));
    }

    private void attach(Link link) {
        if (link.getContext() != null || link.getLocalState() != EndpointState.UNINITIALIZED) {
            connection.fail(Conditions.of(
                    AmqpError.ILLEGAL_STATE,
                    "The session has a link named '%s' already. Give each link its own name."
                            .formatted(link.getName())));
            return;
        }
        Set<ServedLink<?>> links = requireNonNull(sessions.get(link.getSession()));
        ServedLink<?> served = link instanceof Sender sender
                ? new OutgoingLink(
                        connection,
                        sender,
                        links.stream()
                                .anyMatch(other -> other instanceof IncomingLink incoming && incoming.coordinates()))
                : new IncomingLink(connection, (Receiver) link);
        links.add(served);
        link.setContext(served);
        count().ifPresentOrElse(served::closeNow, served::attach);
    }

    private void detach(ServedLink<?> served, boolean closed) {
        Link link = served.link;
        requireNonNull(sessions.get(link.getSession())).remove(served);
        served.detach(departure(link, closed ? Departure.CLOSED : Departure.DETACHED), error -> {
            Optional.ofNullable(error).ifPresent(link::setCondition);
            if (closed) {
                link.close();
            } else {
                link.detach();
            }
            link.free();
            forget(1);
        });
    }

    /** A client that leaves with an error may have failed on a message. */
    static Departure departure(Endpoint endpoint, Departure inOrder) {
        return endpoint.getRemoteCondition().getCondition() == null ? inOrder : Departure.LOST;
    }

    /** Counts a new session or link, and returns why it is refused. A client that goes on after many refusals is closed. */
    private Optional<ErrorCondition> count() {
        count++;
        boolean portIsFull = port.countEndpoints(1) > port.shared().limits().endpoints();
        if (count <= AmqpLimits.ENDPOINTS_PER_CONNECTION && !portIsFull) {
            refusals = 0;
            return Optional.empty();
        }
        ErrorCondition why = Conditions.of(
                AmqpError.RESOURCE_LIMIT_EXCEEDED,
                portIsFull
                        ? "The AMQP connections have their limit of %d sessions and links. Close some, or raise the setting 'amqpMaxConnections'."
                                .formatted(port.shared().limits().endpoints())
                        : "The connection has its limit of %d sessions and links. Close some, or use another connection."
                                .formatted(AmqpLimits.ENDPOINTS_PER_CONNECTION));
        if (++refusals > MOST_REFUSALS) {
            connection.fail(why);
        }
        return Optional.of(why);
    }

    private void forget(int endpoints) {
        int counted = Math.min(count, endpoints);
        count -= counted;
        port.countEndpoints(-counted);
    }
}
