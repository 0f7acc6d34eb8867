package dev.parley.runtime.simulation;

import dev.parley.XABrokerSession;
import dev.parley.engine.Engine;
import dev.parley.engine.Limits;
import dev.parley.engine.remote.Exchange;
import dev.parley.engine.vault.KeyFile;
import dev.parley.runtime.broker.DefinitionScripts;
import dev.parley.runtime.session.XASession;
import dev.parley.runtime.xa.Branches;
import dev.parley.runtime.xa.BrokerConnection;
import dev.parley.sqlite.SqliteStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.UUID;
import java.util.function.Supplier;

/** A real engine on a real store, with no thread of its own. */
final class Machine {
    final String name;
    Engine engine;

    private final Path directory;
    private final Wires wires;
    private final InstantSource clock;
    private final Supplier<UUID> ids;
    private Exchange exchange;
    private Branches branches;

    Machine(String name, Path parent, Wires wires, InstantSource clock, Supplier<UUID> ids) {
        this.name = name;
        this.wires = wires;
        this.clock = clock;
        this.ids = ids;
        directory = parent.resolve(name);
        start();
    }

    Machine another(String other) {
        return new Machine(other, directory, wires, clock, ids);
    }

    void execute(String statements) {
        new DefinitionScripts(engine).execute(statements);
    }

    XABrokerSession session() {
        return new XASession(new BrokerConnection(engine, branches, null));
    }

    /** Returns whether there is more to do at once. */
    boolean exchange() {
        return exchange.step() == Exchange.Next.NOW;
    }

    /** Between two steps a stop is as good as a crash: it writes nothing. */
    void restart() {
        stop();
        start();
    }

    void stop() {
        exchange.close();
        engine.close();
    }

    private void start() {
        Limits limits = new Limits(Duration.ZERO, Limits.DEFAULT.maxBodySize());
        engine = new Engine(SqliteStore.open(directory), clock, ids, limits, new KeyFile(directory.resolve("key")));
        branches = new Branches(engine, clock);
        exchange = engine.connect(wires.newPort());
        exchange.start(() -> {});
    }

    @Override
    public String toString() {
        return name;
    }
}
