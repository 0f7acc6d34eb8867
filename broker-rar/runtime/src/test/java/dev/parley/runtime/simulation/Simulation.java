package dev.parley.runtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.DialogState;
import dev.parley.XABrokerSession;
import dev.parley.engine.Ending;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Note;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;

/** Two brokers, at times with a forwarder between them, on one thread. All that happens follows from the seed. */
final class Simulation implements AutoCloseable {
    private static final int STEPS = 600;
    private static final int MOST_ROUNDS = 400;

    final List<String> trace = new ArrayList<>();

    private final Alarms alarms = new Alarms();
    private final Random random;
    private final Wires wires = new Wires();
    private final List<Machine> brokers;
    private final List<Machine> all = new ArrayList<>();
    private final Set<String> retired = new HashSet<>();
    private final Operator operator;
    private final Application application;
    private long now = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

    Simulation(long seed, Path directory) {
        // Neighbouring seeds would begin alike.
        random = new Random(new SplittableRandom(seed).nextLong());
        InstantSource clock = () -> Instant.ofEpochMilli(now);
        Random bits = new Random(seed);
        Supplier<UUID> ids =
                () -> new UUID(now << 16 | 0x7000 | bits.nextInt(0x1000), bits.nextLong() >>> 2 | Long.MIN_VALUE);
        boolean forwarded = random.nextInt(3) == 0;
        boolean secured = random.nextInt(8) == 0;
        operator = new Operator(random, forwarded);
        brokers = Stream.of("A", "B")
                .map(name -> new Machine(name, directory, wires, clock, ids))
                .toList();
        all.addAll(brokers);
        brokers.forEach(broker -> operator.define(broker, secured));
        if (forwarded) {
            all.add(new Machine("F", directory, wires, clock, ids));
            operator.defineForwarder(all.get(2));
        }
        application = new Application(brokers, random, clock, trace::add);
    }

    void run() throws XAException {
        for (int step = 0; step < STEPS; step++) {
            step();
            alarms.assertNone();
        }
        trace.add("All is mended.");
        application.commitAll();
        brokers.forEach(operator::mend);
        settle();
        application.sides.forEach(side -> side.assertComplete(now));
        trace.add("All is ended.");
        brokers.forEach(Simulation::endAll);
        assertNothingIsLeft();
        alarms.assertNone();
    }

    @Override
    public void close() {
        alarms.close();
        all.forEach(Machine::stop);
    }

    private void step() throws XAException {
        int choice = random.nextInt(200);
        Machine machine = all.get(random.nextInt(all.size()));
        Machine broker = brokers.get(random.nextInt(brokers.size()));
        if (choice < 85) {
            application.step();
        } else if (choice < 120) {
            trace.add(machine + " exchanges: " + machine.exchange());
        } else if (choice < 155) {
            trace.add("A packet arrives: " + wires.deliverNext());
        } else if (choice < 167) {
            trace.add("The network: " + wires.misbehave(random));
        } else if (choice < 178) {
            trace.add(broker + " sweeps: " + broker.engine.sweeper().sweep());
        } else if (choice < 191) {
            pass(random.nextInt(25) == 0 ? random.nextInt(3_600_000) : random.nextInt(3000));
        } else if (choice < 199) {
            trace.add(broker + ": " + operator.change(broker, () -> upset(broker)));
        } else if (random.nextInt(12) == 0) {
            renew(broker);
        } else {
            trace.add(machine + " restarts");
            machine.restart();
            application.restarted(machine);
        }
    }

    private void renew(Machine broker) throws XAException {
        application.commitAll();
        trace.add(broker + " becomes a new broker");
        upset(broker);
        retired.add(broker.engine.instance(broker.engine.catalogs().current()).toString());
        broker.execute("ALTER DATABASE CURRENT SET NEW_BROKER");
        broker.engine.sweeper().finish();
        application.forgot(broker);
    }

    private void upset(Machine broker) {
        application.sides.forEach(side -> side.upset |= side.machine.equals(broker) || side.far.machine.equals(broker));
    }

    private void pass(long millis) {
        now += millis;
        trace.add(millis + " ms pass");
    }

    /** Runs with no faults until nothing has been received for longer than any retry or timer takes. */
    private void settle() throws XAException {
        for (int round = 0, quiet = 0; quiet < 3; round++) {
            assertThat(round).as("the brokers come to rest").isLessThan(MOST_ROUNDS);
            work();
            quiet = application.drain() ? 0 : quiet + 1;
            pass(quiet == 3 ? 0 : 70_000);
        }
    }

    private void work() {
        brokers.forEach(broker -> broker.engine.sweeper().finish());
        for (int turn = 0, idle = 0; idle < 2; turn++) {
            assertThat(turn).as("the exchange comes to rest").isLessThan(MOST_ROUNDS);
            boolean busy = all.stream().map(Machine::exchange).reduce(false, Boolean::logicalOr);
            while (wires.deliverNext()) {
                busy = true;
            }
            idle = busy ? 0 : idle + 1;
        }
    }

    private static void endAll(Machine broker) {
        XABrokerSession session = broker.session();
        broker.engine.views().endpoints().stream()
                .filter(endpoint ->
                        endpoint.state() != DialogState.CLOSED && endpoint.state() != DialogState.DISCONNECTED_OUTBOUND)
                .toList()
                .forEach(endpoint -> session.resume(endpoint.handle()).end());
    }

    /** NEW_BROKER tells nobody, so it is for an operator to remove the dialogs with the old one. */
    private void cleanUpOrphans(Machine broker) {
        broker.engine.views().endpoints().stream()
                .filter(endpoint ->
                        endpoint.farBrokerInstance().filter(retired::contains).isPresent())
                .toList()
                .forEach(endpoint -> broker.engine.runAlone(statements -> {
                    statements.end(endpoint.handle(), new Ending.WithCleanup());
                    return endpoint;
                }));
    }

    private void assertNothingIsLeft() {
        for (int round = 0; round < 5; round++) {
            work();
            brokers.forEach(this::cleanUpOrphans);
            pass(1_000_000);
        }
        for (Machine machine : all) {
            assertThat(machine.engine.views().endpoints().stream())
                    .as("the endpoints of %s", machine)
                    .isEmpty();
            assertThat(machine.engine.store().views().groups(null, 1))
                    .as("the groups of %s", machine)
                    .isEmpty();
            assertThat(machine.engine.store().views().notes(Note.Kind.LINK, null, Budget.of(1)))
                    .isEmpty();
        }
    }
}
