package dev.parley.broker.simulation;

import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** What the simulation's applications and operators share. */
record Model(
        List<SimulatedBroker> brokers,
        Sides sides,
        OpenTransactions transactions,
        Ledger ledger,
        Random random,
        InstantSource clock,
        Consumer<String> trace) {

    static Model of(List<SimulatedBroker> brokers, Random random, InstantSource clock, Consumer<String> trace) {
        Sides sides = new Sides();
        return new Model(
                brokers,
                sides,
                new OpenTransactions(brokers, random, trace),
                new Ledger(brokers, sides, clock, trace),
                random,
                clock,
                trace);
    }

    <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** When a JMS message that is sent now expires. */
    long expiry() {
        return random.nextInt(4) == 0 ? clock.millis() + 1 + random.nextInt(15_000) : Side.NEVER;
    }

    /** A body, which at times takes several packets. */
    String text(int number) {
        return number + (random.nextInt(40) == 0 ? "abc".repeat(random.nextInt(70_000)) : "");
    }
}
