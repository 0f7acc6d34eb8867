package dev.parley.it.benchmark;

import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.server.Http;
import dev.parley.it.server.WildFly;
import java.time.Duration;
import java.util.stream.Stream;

/** A deployed {@link Application}, and the way to hold its messages back. */
record Deployment(String label, WildFly server, String name, Gate gate) {
    /** Loading a million messages takes minutes. */
    private static final Duration LONGEST_STEP = Duration.ofMinutes(20);

    /** Holds back or lets through the messages on their way to the listener. */
    interface Gate {
        void set(boolean open);
    }

    /** Its rounds are backlogs, which the listener answers. */
    Contender contender() {
        return new Contender(label, this::round);
    }

    double round(int perGroup) {
        load(perGroup);
        gate.set(true);
        double rate = time(perGroup * Payload.GROUPS);
        finish();
        return rate;
    }

    void load(int perGroup) {
        gate.set(false);
        call("expect", perGroup);
        call("load", perGroup);
    }

    double time(int messages) {
        return Double.parseDouble(call("time", messages));
    }

    /** Fails unless each message of the round has been answered once and in order. */
    void finish() {
        Stream.of("replies", "complete", "finish").forEach(step -> call(step, 0));
    }

    String call(String step, int number) {
        return Http.body(server.http().post("/" + name + "/" + step + "?n=" + number, "", LONGEST_STEP));
    }
}
