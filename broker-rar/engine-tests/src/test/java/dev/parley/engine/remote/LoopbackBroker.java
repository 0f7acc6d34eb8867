package dev.parley.engine.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.parley.BrokerSession;
import dev.parley.ReceivedMessage;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.link.Network;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Removal;
import dev.parley.engine.node.Limits;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.store.SweepTask;
import dev.parley.engine.vault.KeyFile;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.BrokerParts;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.Host;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.ConnectionSession;
import dev.parley.testing.PostgresServer;
import dev.parley.transport.NettyNetwork;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.session.SessionOutput;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptVariables;
import dev.parley.tsql.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A real broker on a loopback port. A test can intercept the packets that it receives. */
final class LoopbackBroker implements AutoCloseable {
    static final TransportSettings PACE =
            new TransportSettings(100, TransportSettings.DEFAULT.packetLifetime(), 1000, 0);

    final String name;
    final int port;
    final Path directory;
    final List<byte[]> heard = new CopyOnWriteArrayList<>();

    /** Maps each incoming packet to the packets that the broker gets in its place. */
    volatile Function<byte[], List<byte[]>> tap = List::of;

    Broker broker;
    BrokerSession session;
    TransportSettings pace = PACE;
    int maxBodySize = Limits.DEFAULT.maxBodySize();

    private final StoreLocation location;
    private final String schema = PostgresServer.newSchemaName();
    private final InstantSource clock;
    private final Executor threads;
    private volatile Duration skew = Duration.ZERO;
    private volatile Consumer<byte[]> injection;

    LoopbackBroker(String name, Path parent, boolean postgres, InstantSource clock, Executor threads) {
        this.name = name;
        this.clock = () -> clock.instant().plus(skew);
        this.threads = threads;
        directory = parent.resolve(name);
        location = postgres
                ? new StoreLocation.Url(
                        new DatabaseLogin(PostgresServer.common().url(), PostgresServer.USER, null), schema, 8)
                : new StoreLocation.Directory(directory.resolve("store"));
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.createDirectories(directory);
            port = free.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        open();
    }

    void open() {
        Host host = new Host() {
            @Override
            public Executor threads() {
                return threads;
            }

            @Override
            public Network network(InstantSource unused) {
                return new InterceptingNetwork(new NettyNetwork(clock), LoopbackBroker.this::hear);
            }
        };
        Limits limits = new Limits(Limits.DEFAULT.lockTimeout(), maxBodySize, false, pace);
        broker = Brokers.open(new Settings(location, limits, new KeyFile(directory.resolve("key"))), host, clock)
                .await(RetryingStart.DEFAULT_WAIT);
        BrokerConnection connection = broker.connect();
        session = new ConnectionSession(() -> connection);
    }

    void restart() {
        close();
        open();
    }

    /** Copies the store in a way that the broker cannot notice. Running the result makes the broker go on from the copy. */
    Runnable copyStore() {
        close();
        Runnable putBack = location instanceof StoreLocation.Directory store
                ? StoreCopies.ofFile(store.path().resolve("parley.db"))
                : StoreCopies.ofSchema(schema);
        open();
        return () -> {
            close();
            putBack.run();
            open();
        };
    }

    /** Restarts the broker with a retry interval that is longer than any test. */
    void stopRetrying() {
        pace = new TransportSettings(600_000, PACE.packetLifetime(), PACE.leaseTime(), 0);
        restart();
    }

    /** The rows that a script gives, with bars between the columns. */
    List<String> query(String script) {
        List<String> lines = new ArrayList<>();
        SessionOutput output = new SessionOutput() {
            @Override
            public void result(Table table) {
                table.rows()
                        .forEachOrdered(
                                row -> print(row.stream().map(Value::toString).collect(joining("|"))));
            }

            @Override
            public void print(String text) {
                lines.add(text);
            }

            @Override
            public void notice(Notice notice) {
                print(notice.toString());
            }
        };
        try (ScriptSession statements = ScriptSession.open(
                ScriptBroker.of(broker.engine()), BrokerParts.scriptWaits(broker.engine()), output)) {
            new BatchSplitter("query", new ScriptVariables(Map.of())).read(script.lines(), statements::run);
        }
        return lines;
    }

    @SuppressWarnings("AnnotateFormatMethod") // Its annotation is not on the class path.
    LoopbackBroker run(String script, Object... values) {
        broker.definitions().execute(script.formatted(values));
        return this;
    }

    LoopbackBroker listenInClearText() {
        return run("""
                CREATE ENDPOINT Door STATE = STARTED AS TCP (LISTENER_PORT = %d, LISTENER_IP = (127.0.0.1))
                    FOR SERVICE_BROKER (ENCRYPTION = DISABLED);
                GRANT CONNECT ON ENDPOINT::Door TO public""", port);
    }

    LoopbackBroker route(String service, LoopbackBroker next) {
        return run("CREATE ROUTE [To%s] WITH SERVICE_NAME = '%s', ADDRESS = '%s'", service, service, next.address());
    }

    String address() {
        return "TCP://127.0.0.1:" + port;
    }

    String instance() {
        return broker.id().toString();
    }

    void skewClock(Duration by) {
        skew = by;
    }

    /** Hands the broker a packet, as if it had arrived on the link that was used last. */
    void inject(byte[] packet) {
        injection.accept(packet);
    }

    BrokerViews views() {
        return broker.engine().views();
    }

    List<EndpointInfo> endpoints() {
        return views().endpoints().stream().toList();
    }

    List<MessageInfo> inTransmission() {
        return views().transmissionQueue().stream().toList();
    }

    List<SkippedMessage> setAside() {
        return views().skippedMessages().stream().toList();
    }

    Map<Removal, Long> removals() {
        return broker.engine().store().views().statistics().removals();
    }

    boolean hasHeard(String text) {
        return heard.stream().anyMatch(packet -> holds(packet, text));
    }

    static boolean holds(byte[] packet, String text) {
        return new String(packet, ISO_8859_1).contains(text);
    }

    /** Whether some dialog waits to hear from its far side. */
    boolean hasRetries() {
        return !broker.engine()
                .store()
                .tasks(SweepTask.TRANSMISSION, ConversationEndpoint.NEVER - 1, null, 1)
                .isEmpty();
    }

    List<MessageInfo> waiting() {
        return views().queue("Inbox").stream().toList();
    }

    ReceivedMessage next() {
        return session.receive("Inbox").waitUpTo(RemoteTest.PATIENCE).first().orElseThrow();
    }

    List<String> take(int count) {
        return Stream.generate(this::next)
                .limit(count)
                .map(LoopbackBroker::describe)
                .toList();
    }

    static String describe(ReceivedMessage message) {
        return switch (message.kind()) {
            case APPLICATION -> message.text();
            case ERROR -> "ERROR " + message.error().orElseThrow().code();
            default -> message.kind().name();
        };
    }

    @Override
    public void close() {
        broker.close();
    }

    private void hear(byte[] packet, Consumer<byte[]> pass) {
        injection = pass;
        heard.add(packet);
        tap.apply(packet.clone()).forEach(pass);
    }
}
