package dev.parley.engine.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.ReceivedMessage;
import dev.parley.admin.ConnectionInfo;
import dev.parley.engine.Engine;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Link;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerPolicy;
import dev.parley.engine.link.Reachability;
import dev.parley.engine.node.Limits;
import dev.parley.engine.vault.KeyFile;
import dev.parley.runtime.broker.BrokerParts;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.XASession;
import dev.parley.sqlite.SqliteStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.GZIPInputStream;

/**
 * A broker on a store that the first release wrote, with a fixed clock, fixed ids and no thread. So the same script
 * always makes it send the same packets.
 */
final class ScriptedBroker implements AutoCloseable {
    private static final Instant NOW = Instant.parse("2026-01-01T01:00:00Z");

    /** The two stores of the fixture. Each has begun a dialog with the other, and the shop's is secured. */
    enum Role {
        SHOP("shop.db.gz", "Client", "Bank"),
        BANK("bank.db.gz", "Bank", "Client");

        private final String file;
        private final String service;
        private final String farService;

        Role(String file, String service, String farService) {
            this.file = file;
            this.service = service;
            this.farService = farService;
        }
    }

    final List<byte[]> sent = new ArrayList<>();
    final Engine engine;

    /** Runs in the middle of a step, when a real network would open its port. */
    Runnable whenConfigured = () -> {};

    private final Role role;
    private final BrokerSession session;
    private final RemoteMessaging exchange;
    private final Wire wire = new Wire();
    private long ids;

    ScriptedBroker(Role role, Path parent) throws IOException {
        this.role = role;
        Path directory = Files.createDirectory(parent.resolve(role.name()));
        try (InputStream in = new GZIPInputStream(getClass().getResourceAsStream("/formats/sqlite-1/" + role.file))) {
            Files.copy(in, directory.resolve("parley.db"));
        }
        Path key = Files.write(
                directory.resolve("key"),
                Base64.getEncoder().encode("a key that is only for this test".getBytes(UTF_8)));
        InstantSource clock = InstantSource.fixed(NOW);
        engine = new Engine(SqliteStore.open(directory), clock, this::nextId, Limits.DEFAULT, new KeyFile(key));
        session = new XASession(
                new BrokerConnection(BrokerParts.sessionContext(engine), BrokerParts.branches(engine), null));
        exchange = engine.connect(wire);
        exchange.start(() -> {});
    }

    void connect() {
        BrokerParts.definitions(engine, UTF_8)
                .execute("ALTER ROUTE Away WITH ADDRESS = 'TCP://127.0.0.1:1'; ALTER ENDPOINT Door STATE = STARTED");
    }

    /** The number decides the conversation id. */
    Dialog begin(int number, String contract) {
        ids = (long) number << 32;
        return session.dialog()
                .from(role.service)
                .to(role.farService)
                .on(contract)
                .encryption(false)
                .begin();
    }

    /** This side of the open dialog that {@code initiator} has begun. */
    Dialog dialog(Role initiator) {
        return session.resume(engine.views().endpoints().stream()
                .filter(side -> side.farService().equals(role.farService) && side.isInitiator() == (initiator == role))
                .filter(side -> side.state() != DialogState.CLOSED)
                .findFirst()
                .orElseThrow()
                .handle());
    }

    List<String> receive(Role initiator) {
        List<ReceivedMessage> messages = session.receive(role.service + "Queue")
                .onDialog(dialog(initiator).handle())
                .messages();
        return messages.stream().map(LoopbackBroker::describe).toList();
    }

    void hear(byte[] packet) {
        wire.listener.received(wire, packet);
        work();
    }

    void work() {
        RemoteMessaging.Next next = exchange.step();
        while (next != RemoteMessaging.Next.WHEN_WOKEN) {
            next = exchange.step();
        }
    }

    @Override
    public void close() {
        exchange.close();
        engine.close();
    }

    private UUID nextId() {
        return new UUID(NOW.toEpochMilli() << 16 | 0x7000 | (role == Role.SHOP ? 0 : 1), Long.MIN_VALUE | ids++);
    }

    /** A network of one link, which is always up. */
    private final class Wire implements Network, Link {
        Network.Listener listener;

        @Override
        public void attach(Network.Listener events, PeerPolicy gate) {
            listener = events;
        }

        @Override
        public void configure(Terms terms) {
            whenConfigured.run();
        }

        @Override
        public Optional<String> listeningProblem() {
            return Optional.empty();
        }

        @Override
        public Reachability reach(Address address) {
            return new Reachability.Up(this);
        }

        @Override
        public List<Refusal> refusals() {
            return List.of();
        }

        @Override
        public List<ConnectionInfo> connections() {
            return List.of();
        }

        @Override
        public void close() {}

        @Override
        public void send(byte[] packet) {
            sent.add(packet);
        }

        @Override
        public long backlog() {
            return 0;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void pauseReading(boolean paused) {}

        @Override
        public void abort(String reason) {
            throw new AssertionError(reason);
        }

        @Override
        public String neighbour() {
            return role.farService;
        }
    }
}
