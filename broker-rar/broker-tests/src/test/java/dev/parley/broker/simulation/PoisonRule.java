package dev.parley.broker.simulation;

import dev.parley.engine.catalog.object.PoisonHandling.Action;
import java.util.List;
import java.util.Random;

/** What a queue does with a message that keeps failing. All queues of one broker have the same rule. */
record PoisonRule(Action action, int attempts, boolean pauses) {
    /** The documented rule of subscriptions and temporary queues. */
    static final PoisonRule OF_MAILBOXES = new PoisonRule(Action.DEAD_LETTER, 10, true);

    static PoisonRule any(Random random) {
        return new PoisonRule(
                List.of(Action.values()).get(random.nextInt(Action.values().length)),
                List.of(1, 2, 2, 3, 5).get(random.nextInt(5)),
                random.nextInt(4) == 0);
    }

    boolean endsDialogs() {
        return action == Action.END_DIALOG || action == Action.DEAD_LETTER;
    }

    String clause() {
        return "POISON_MESSAGE_HANDLING (ACTION = %s, MAX_ATTEMPTS = %d%s)"
                .formatted(action, attempts, pauses ? "" : ", BACKOFF = 0");
    }
}
