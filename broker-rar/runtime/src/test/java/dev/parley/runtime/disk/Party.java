package dev.parley.runtime.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerSession;
import dev.parley.ReceivedMessage;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.EndpointInfo;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.vault.KeyFile;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.Host;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import dev.parley.runtime.config.StoreLocation;
import dev.parley.runtime.session.XASession;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.awaitility.Awaitility;

/** A broker that can talk to another. Its clock runs from a fixed day, so a stored fixture never ages. */
final class Party implements AutoCloseable {

    static final Instant MADE = Instant.parse("2026-01-01T00:00:00Z");
    static final Duration PATIENCE = Duration.ofSeconds(40);

    static {
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(5));
        Awaitility.setDefaultTimeout(PATIENCE);
        Awaitility.pollInSameThread();
    }

    final Broker broker;
    final BrokerSession session;
    final int port;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final long opened = System.nanoTime();
    private volatile Duration ahead;

    Party(StoreLocation location, Path scratch, Duration sinceMade) throws IOException {
        this(location, scratch, sinceMade, threads -> () -> threads);
    }

    Party(StoreLocation location, Path scratch, Duration sinceMade, Function<Executor, Host> host) throws IOException {
        ahead = sinceMade;
        Path key = Files.writeString(
                Files.createTempFile(scratch, "test", ".key"),
                Base64.getEncoder().encodeToString("a key that is only for this test".getBytes(UTF_8)));
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Settings usual = Settings.resolve(
                Map.of("store", "unused", "retryDelay", "100", "leaseTime", "1000", "listenerPort", "" + port), null);
        broker = Brokers.open(new Settings(location, usual.limits(), new KeyFile(key)), host.apply(threads), this::now)
                .await(RetryingStart.PATIENCE);
        session = broker.session(null);
    }

    /** The id of the group in which the dialog of this name was begun. */
    static UUID group(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    }

    void advance(Duration time) {
        ahead = ahead.plus(time);
    }

    void run(String statements) {
        broker.definitions().execute(statements);
    }

    /** The endpoints are stored stopped, so that nothing connects to a port of the day when they were made. */
    void connectTo(Party other) {
        run("ALTER ROUTE Away WITH ADDRESS = 'TCP://127.0.0.1:" + other.port
                + "'; ALTER ENDPOINT Door STATE = STARTED");
    }

    BrokerViews views() {
        return broker.engine().views();
    }

    EndpointInfo initiator(String name) {
        return views().endpoints().inGroup(group(name)).stream().findFirst().orElseThrow();
    }

    EndpointInfo target(EndpointInfo initiator) {
        return views().endpoints().ofConversation(initiator.conversationId()).stream()
                .filter(endpoint -> !endpoint.isInitiator())
                .findFirst()
                .orElseThrow();
    }

    ReceivedMessage next(String queue, EndpointInfo endpoint) {
        return session.receive(queue)
                .onDialog(endpoint.handle())
                .waitUpTo(PATIENCE)
                .first()
                .orElseThrow();
    }

    /** Does some work in an XA branch, which is left ready to be prepared or committed. */
    XAResource work(BranchId branch, Consumer<BrokerSession> work) throws XAException {
        XASession enlisted = new XASession(broker.connect());
        enlisted.xaResource().start(branch, XAResource.TMNOFLAGS);
        work.accept(enlisted);
        enlisted.xaResource().end(branch, XAResource.TMSUCCESS);
        return enlisted.xaResource();
    }

    boolean isLocked(EndpointInfo endpoint) {
        StoreTransaction rival = broker.engine().store().begin();
        try {
            return rival.tryLockDialog(endpoint.handle()) instanceof DialogLock.Busy;
        } finally {
            rival.rollback();
        }
    }

    @Override
    public void close() {
        broker.close();
        threads.shutdown();
    }

    private Instant now() {
        return MADE.plus(ahead).plusNanos(System.nanoTime() - opened);
    }
}
