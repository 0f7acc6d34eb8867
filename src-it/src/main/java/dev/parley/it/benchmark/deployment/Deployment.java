package dev.parley.it.benchmark.deployment;

import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.server.Http;
import dev.parley.it.server.WildFly;
import java.time.Duration;
import java.util.stream.Stream;

/** A deployed {@link Application}, and the way to hold its messages back. */
public record Deployment(String label, WildFly server, String name, Gate gate) {
    /** Loading a million messages takes minutes. */
    private static final Duration LONGEST_STEP = Duration.ofMinutes(20);

    /** Holds back or lets through the messages on their way to the listener. */
    public interface Gate {
        void set(boolean open);
    }

    /** Its rounds are backlogs, which the listener answers. */
    public Contender contender() {
        return new Contender(label, this::round);
    }

    public double round(int perGroup) {
        load(perGroup);
        gate.set(true);
        double rate = time(perGroup * Payload.GROUPS);
        finish();
        return rate;
    }

    public void load(int perGroup) {
        gate.set(false);
        call("expect", perGroup);
        call("load", perGroup);
    }

    public double time(int messages) {
        return Double.parseDouble(call("time", messages));
    }

    /** Fails unless each message of the round has been answered once and in order. */
    public void finish() {
        Stream.of("replies", "complete", "finish").forEach(step -> call(step, 0));
    }

    public String call(String step, int number) {
        return Http.body(server.http().post("/" + name + "/" + step + "?n=" + number, "", LONGEST_STEP));
    }
}
