package dev.parley.engine.repair;

import dev.parley.DialogState;
import dev.parley.admin.BulkEnd;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.request.Ending;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which dialogs to end, and how. */
public record BulkEnding(
        Function<BulkEnding, BulkRun> runs,
        Set<DialogState> states,
        @Nullable String service,
        Duration age,
        Ending ending,
        boolean discards)
        implements BulkEnd {

    static BulkEnd of(Function<BulkEnding, BulkRun> runs, Set<DialogState> states) {
        if (ArgumentChecks.given(states, "set of states").isEmpty()) {
            throw ArgumentChecks.invalid("No state is given. Name those of the dialogs that are to be ended.");
        }
        return new BulkEnding(runs, EnumSet.copyOf(states), null, Duration.ZERO, new Ending.Plain(), false);
    }

    @Override
    public BulkEnd ofService(String name) {
        return new BulkEnding(runs, states, ArgumentChecks.given(name, "service name"), age, ending, discards);
    }

    @Override
    public BulkEnd olderThan(Duration least) {
        return new BulkEnding(runs, states, service, Choice.checked(least), ending, discards);
    }

    @Override
    public BulkEnd withError(int code, String description) {
        return new BulkEnding(runs, states, service, age, Ending.withError(code, description), discards);
    }

    @Override
    public BulkEnd withCleanup() {
        return new BulkEnding(runs, states, service, age, new Ending.WithCleanup(), discards);
    }

    @Override
    public BulkEnd discardingMessages() {
        return new BulkEnding(runs, states, service, age, ending, true);
    }

    @Override
    public Progress dryRun(Consumer<Progress> progress) {
        return start(true, progress);
    }

    @Override
    public Progress run(Consumer<Progress> progress) {
        return start(false, progress);
    }

    private Progress start(boolean dry, Consumer<Progress> progress) {
        ArgumentChecks.given(progress, "consumer of the progress");
        boolean endedAlready =
                states.contains(DialogState.DISCONNECTED_OUTBOUND) || states.contains(DialogState.CLOSED);
        if (endedAlready && !(ending instanceof Ending.WithCleanup)) {
            throw ArgumentChecks.invalid(
                    "Dialogs in state DO or CD have been ended already. Only a cleanup removes them, with what they have yet to deliver.");
        }
        return runs.apply(this).run(dry, progress);
    }
}
