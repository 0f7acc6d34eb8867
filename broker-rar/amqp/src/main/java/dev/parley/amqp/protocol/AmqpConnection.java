package dev.parley.amqp.protocol;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.amqp.client.Client;
import dev.parley.amqp.client.ClientNames;
import dev.parley.amqp.client.ClientWorker;
import dev.parley.amqp.client.Conditions;
import dev.parley.amqp.client.Departure;
import dev.parley.amqp.limit.AmqpLimits;
import dev.parley.amqp.limit.ByteBudget;
import dev.parley.amqp.limit.LockWait;
import dev.parley.amqp.message.Addresses;
import dev.parley.amqp.monitor.ConnectionReports;
import dev.parley.engine.link.PeerText;
import dev.parley.engine.model.FailureText;
import dev.parley.engine.monitor.ClientMonitor;
import dev.parley.jms.support.JmsErrors;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.DecoderException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.ConnectionError;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.apache.qpid.proton.engine.Collector;
import org.apache.qpid.proton.engine.Connection;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Event;
import org.apache.qpid.proton.engine.Transport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's connection, from its sign-on to its end. */
@SuppressWarnings("FutureReturnValueIgnored") // A timer that outlives its connection does nothing.
final class AmqpConnection implements ProtonChannel.Owner {
    private static final Logger LOG = LoggerFactory.getLogger(AmqpConnection.class);

    private static final Symbol SOLE = Symbol.valueOf("sole-connection-for-container");
    private static final Symbol OPEN_FAILED = Symbol.valueOf("amqp:connection-establishment-failed");
    private static final List<String> CAPABILITIES =
            List.of(SOLE.toString(), "ANONYMOUS-RELAY", "DELAYED_DELIVERY", "SHARED-SUBS");
    private static final int LARGEST_SASL_FRAME = 4 << 10;

    private final AmqpPort port;
    private final SocketChannel socket;
    private final InetSocketAddress address;
    private final Transport transport = Transport.Factory.create();
    private final Connection connection = Connection.Factory.create();
    private final Collector events = Collector.Factory.create();
    private final ProtonChannel channel;
    private final SignOn signOn;
    private final ClientWorker worker;
    private final LockWait lockWait;
    private final Inbound inbound;
    private final ByteBudget.Account backlog;
    private final Endpoints endpoints;
    private final Set<OutgoingLink> writing = new HashSet<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    /** Null until the client has opened the connection. */
    private @Nullable ClientNames names;

    /** Null until the connection has been admitted. */
    private @Nullable ClientMonitor monitor;

    private boolean ended;

    AmqpConnection(AmqpPort port, SocketChannel socket) {
        this.port = port;
        this.socket = socket;
        address = socket.remoteAddress();
        transport.setMaxFrameSize(AmqpLimits.LARGEST_FRAME);
        transport.setOutboundFrameSizeLimit(AmqpLimits.LARGEST_FRAME);
        transport.setInitialRemoteMaxFrameSize(LARGEST_SASL_FRAME);
        transport.setChannelMax(AmqpLimits.ENDPOINTS_PER_CONNECTION + 1);
        transport.setIdleTimeout((int) limits().idleTimeout().toMillis());
        transport.setEmitFlowEventOnSend(false);
        channel = new ProtonChannel(socket, transport, this, limits().idleTimeout());
        signOn = new SignOn(port, address, channel, transport.sasl());
        connection.collect(events);
        transport.bind(connection);
        worker = new ClientWorker(port.workers(), port::after, cause -> execute(() -> workFailed(cause)));
        lockWait = new LockWait(port.shared().lockWaits(), limits());
        inbound = new Inbound(port.shared().incoming(), channel::resume);
        backlog = port.shared().outgoing().new Account(worker::wake);
        endpoints = new Endpoints(this, port);
        socket.pipeline().addLast(channel);
        Future<?> deadline = socket.eventLoop()
                .schedule(
                        () -> execute(this::requireSignedOn),
                        AmqpLimits.SIGN_ON_TIME.toMillis(),
                        TimeUnit.MILLISECONDS);
        socket.closeFuture().addListener(closed -> deadline.cancel(false));
    }

    AmqpLimits limits() {
        return port.shared().limits();
    }

    /** For its links. */
    ClientMonitor monitor() {
        return requireNonNull(monitor);
    }

    Inbound inbound() {
        return inbound;
    }

    ByteBudget.Account backlog() {
        return backlog;
    }

    /** Is done once the client holds nothing in the broker any more. */
    CompletableFuture<Boolean> released() {
        return released;
    }

    /** For any thread. */
    void execute(Runnable task) {
        channel.execute(task);
    }

    void submit(Consumer<Client> command) {
        Runnable done = inbound.queue(0);
        worker.submit(client -> {
            done.run();
            command.accept(client);
        });
    }

    /** The link has messages that Proton has yet to write. */
    void writes(OutgoingLink link) {
        writing.add(link);
    }

    void refusedPresettled(ErrorCondition why) {
        LOG.warn(
                "A message that {} has sent with no wish for an outcome is refused: {}",
                this,
                PeerText.oneLine(why.getDescription()));
    }

    /** Closes the connection for a fault of the client's. */
    void fail(ErrorCondition why) {
        if (!ended) {
            LOG.warn("The connection of {} is closed: {}", this, PeerText.oneLine(why.getDescription()));
            close(why, Departure.LOST);
        }
    }

    /** The socket is closed a moment later, and the client's locks are freed at once. */
    void close(ErrorCondition why, Departure how) {
        channel.end();
        if (signOn.user() != null && connection.getLocalState() != EndpointState.CLOSED) {
            if (connection.getLocalState() == EndpointState.UNINITIALIZED) {
                connection.setProperties(Map.of(OPEN_FAILED, true));
            }
            connection.setCondition(why);
            connection.close();
        }
        release(how, refusal -> {});
    }

    /** Bytes go singly until the sign-on, since Proton would take what follows a password for a part of that exchange. */
    @Override
    public int readLimit() {
        if (signOn.user() == null) {
            return signOn.isChecking() ? 0 : 1;
        }
        return inbound.hasRoom() ? Integer.MAX_VALUE : 0;
    }

    @Override
    public void progressed() {
        for (Event event = events.peek(); event != null; event = events.peek()) {
            try {
                if (!ended) {
                    handle(event);
                }
            } finally {
                events.pop();
            }
        }
        writing.removeIf(OutgoingLink::written);
    }

    @Override
    public void failed(Throwable cause) {
        LOG.debug("The connection of {} has failed.", this, cause);
        Throwable fault = cause instanceof DecoderException && cause.getCause() != null ? cause.getCause() : cause;
        if (fault instanceof SSLException) {
            fail(Conditions.of(
                    ConnectionError.FRAMING_ERROR,
                    "TLS failed. Check that the client uses amqps, and trusts the certificate in 'amqpKeyStore'."));
        } else if (fault instanceof IOException) {
            release(Departure.LOST, refusal -> {});
        } else if (signOn.user() == null) {
            fail(
                    Conditions.of(
                            ConnectionError.FRAMING_ERROR,
                            "It did not sign on with SASL PLAIN. Give it a login and a password, and check whether the port has TLS."));
        } else if (fault instanceof OutOfMemoryError) {
            workFailed(fault);
        } else {
            fail(Conditions.of(
                    ConnectionError.FRAMING_ERROR,
                    "A frame breaks the rules of AMQP 1.0: " + FailureText.summary(fault)));
        }
    }

    @Override
    public void wentSilent() {
        fail(Conditions.of(
                AmqpError.RESOURCE_LIMIT_EXCEEDED,
                "Nothing has come from the client for %d ms, so its unsettled messages go back to their queues. Let it send heartbeats, or raise the setting 'amqpIdleTimeout'."
                        .formatted(limits().idleTimeout().toMillis())));
    }

    @Override
    public void wentUnread() {
        submit(Client::giveUpReceiving);
    }

    @Override
    public void disconnected() {
        release(Departure.LOST, refusal -> {});
        endpoints.close();
        released.thenRun(() -> execute(() -> {
            inbound.close();
            backlog.close();
            port.forget(this);
        }));
    }

    @Override
    public String toString() {
        return names != null ? names.toString() : "the AMQP client at " + AmqpPort.place(address);
    }

    private void handle(Event event) {
        switch (event.getType()) {
            case CONNECTION_REMOTE_OPEN -> open();
            case CONNECTION_REMOTE_CLOSE ->
                release(
                        Endpoints.departure(connection, Departure.DETACHED),
                        refusal -> execute(() -> {
                            refusal.ifPresent(connection::setCondition);
                            connection.close();
                            channel.end();
                        }));
            case TRANSPORT_ERROR -> fail(requireNonNull(transport.getCondition()));
            case SESSION_REMOTE_OPEN -> {
                requireNonNull(names, "a session has begun before the connection was opened");
                endpoints.handle(event);
            }
            default -> endpoints.handle(event);
        }
    }

    private void open() {
        if (names != null) {
            throw new IllegalStateException("the connection is opened twice");
        }
        SignOn.User user = requireNonNull(signOn.user());
        ClientNames opened = new ClientNames(
                UUID.randomUUID(),
                AmqpPort.place(address),
                user.login(),
                Objects.requireNonNullElse(connection.getRemoteContainer(), ""));
        names = opened;
        if (!port.admit(this)) {
            port.shared().monitor().connectionRefused();
            fail(Conditions.of(
                    AmqpError.RESOURCE_LIMIT_EXCEEDED,
                    "The AMQP port has its limit of %d connections. Close some, or raise the setting 'amqpMaxConnections'."
                            .formatted(limits().connections())));
            return;
        }
        ClientMonitor shown = port.shared()
                .monitor()
                .connected(
                        opened.id(),
                        opened.address(),
                        opened.login(),
                        opened.containerId(),
                        ConnectionReports.cipherOf(socket));
        monitor = shown;
        released.thenRun(shown::close);
        boolean sole = Addresses.has(connection.getRemoteDesiredCapabilities(), SOLE.toString());
        worker.start(() -> new Client(port.shared(), opened, user.caller(), backlog, worker::wake, lockWait, shown));
        submit(client -> {
            try {
                if (sole) {
                    client.reserveContainerId();
                }
                execute(this::answerOpen);
            } catch (JMSException e) {
                throw JmsErrors.toUnchecked(e);
            }
        });
    }

    private void answerOpen() {
        if (connection.getLocalState() == EndpointState.UNINITIALIZED) {
            connection.setContainer("parley");
            connection.setOfferedCapabilities(
                    CAPABILITIES.stream().map(Symbol::valueOf).toArray(Symbol[]::new));
            connection.setProperties(Map.of(Symbol.valueOf("product"), "Parley"));
            connection.open();
            channel.startHeartbeats();
        }
    }

    /** The open has no deadline. Qpid JMS sends it only when the application first uses the connection. */
    private void requireSignedOn() {
        if (signOn.user() == null) {
            fail(Conditions.of(
                    AmqpError.RESOURCE_LIMIT_EXCEEDED,
                    "It has not signed on within " + AmqpLimits.SIGN_ON_TIME.toSeconds() + " seconds."));
        }
    }

    private void workFailed(Throwable cause) {
        if (cause instanceof JMSRuntimeException refusal && refusal.getCause() instanceof JMSException checked) {
            close(Conditions.of(checked), Departure.DISMISSED);
        } else if (cause instanceof BrokerException refusal) {
            close(Conditions.of(refusal), Departure.DISMISSED);
        } else {
            LOG.error(
                    "The connection of {} is closed because of an unexpected error. Nothing that was accepted is lost.",
                    this,
                    cause);
            close(
                    Conditions.of(
                            AmqpError.INTERNAL_ERROR,
                            "There was an unexpected error, which the broker's log shows. Connect again."),
                    Departure.DISMISSED);
        }
    }

    private void release(Departure how, Consumer<Optional<ErrorCondition>> then) {
        if (how == Departure.LOST) {
            lockWait.clientLost();
        }
        if (!ended) {
            ended = true;
            worker.stop(how, refusal -> {
                released.complete(true);
                then.accept(refusal);
            });
        }
    }
}
