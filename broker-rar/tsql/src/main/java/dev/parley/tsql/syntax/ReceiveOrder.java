package dev.parley.tsql.syntax;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a batch in which an unsupported statement could follow a committed RECEIVE. It would fail only after the
 * messages that it was meant to handle had been consumed.
 */
public final class ReceiveOrder {

    /**
     * A loop's body is replayed this often, which is enough for RECEIVE, COMMIT and an unsupported statement to occur
     * in that order.
     */
    private static final int ROUNDS = 3;

    private final List<Runnable> loopBody = new ArrayList<>();
    private int loops;
    private @Nullable ScriptPosition received;
    private @Nullable ScriptPosition committedReceive;
    private @Nullable ScriptError refusal;

    public static boolean isReceive(List<Token> statement) {
        return statement.get(0).isAny("RECEIVE", "WAITFOR")
                && statement.stream().anyMatch(token -> token.isAny("RECEIVE"));
    }

    /** Notes a RECEIVE or a COMMIT, and ignores any other statement. */
    public void note(List<Token> statement) {
        Token verb = statement.get(0);
        if (verb.isAny("COMMIT")) {
            step(() -> committedReceive = received);
        } else if (isReceive(statement)) {
            step(() -> received = verb.at());
        }
    }

    public void unsupported(ScriptError error) {
        step(() -> {
            if (refusal == null && committedReceive != null) {
                refusal = error.at()
                        .error(
                                error.errorNumber(),
                                error.text() + " The batch has not started, since the RECEIVE at line "
                                        + committedReceive.line() + " could be committed before this is reached.");
            }
        });
    }

    public void enterLoop() {
        loops++;
    }

    public void leaveLoop() {
        if (--loops == 0) {
            for (int round = 1; round < ROUNDS; round++) {
                loopBody.forEach(Runnable::run);
            }
            loopBody.clear();
        }
    }

    /** Throws if the batch must not start. */
    public void check() {
        if (refusal != null) {
            throw refusal;
        }
    }

    private void step(Runnable step) {
        step.run();
        if (loops > 0) {
            loopBody.add(step);
        }
    }
}
