package dev.parley.engine.repair;

import dev.parley.admin.BulkRepair;
import dev.parley.admin.BulkRepair.Obstacle;
import dev.parley.engine.error.ArgumentChecks;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts the outcomes of one bulk repair, and knows which steps must stay behind one that was left. For one thread. */
final class RepairTally {

    private static final int COUNTED_PER_REPORT = 1_000;

    /** Beyond this many groups, a step that is left holds back its whole service. */
    private static final int MOST_GROUPS = 50_000;

    private record Counts(
            long chosen, long done, Map<Obstacle, Long> left, Optional<String> refusal, String confirmation)
            implements BulkRepair.Progress {}

    /** A null group stands for the whole service. */
    private record Line(String service, @Nullable String group) {}

    private final Cutoff cutoff;
    private final Consumer<BulkRepair.Progress> observer;
    private final Map<Obstacle, Long> left = new EnumMap<>(Obstacle.class);
    private final Map<Line, Obstacle> stopped = new HashMap<>();
    private long chosen;
    private long done;
    private @Nullable String refusal;

    RepairTally(Cutoff cutoff, Consumer<BulkRepair.Progress> observer) {
        this.cutoff = cutoff;
        this.observer = ArgumentChecks.given(observer, "consumer of the progress");
    }

    /** Present if the step would overtake one that was left. */
    Optional<Outcome.Left> heldBack(RepairStep step) {
        return Optional.ofNullable(stopped.get(new Line(step.service(), null)))
                .or(() -> Optional.ofNullable(stopped.get(new Line(step.service(), step.group()))))
                .map(obstacle -> new Outcome.Left(obstacle, "An earlier message was left."));
    }

    void add(RepairStep step, Outcome outcome) {
        if (outcome instanceof Outcome.Done) {
            done += step.count();
        } else if (outcome instanceof Outcome.Left one) {
            left.merge(one.obstacle(), step.count(), Long::sum);
            refusal = refusal == null && one.obstacle() == Obstacle.REFUSED ? one.reason() : refusal;
            stop(step, one.obstacle());
        }
    }

    long done() {
        return done;
    }

    /** Whether a step would go beyond what the operator was told. */
    boolean exceeds(RepairStep step) {
        return step.count() > cutoff.allowed() - done;
    }

    void choose(long more) {
        long before = chosen;
        chosen += more;
        if (chosen / COUNTED_PER_REPORT > before / COUNTED_PER_REPORT) {
            report();
        }
    }

    void report() {
        observer.accept(progress());
    }

    BulkRepair.Progress progress() {
        return new Counts(
                chosen,
                done,
                Collections.unmodifiableMap(new EnumMap<>(left)),
                Optional.ofNullable(refusal),
                cutoff.confirmation(done));
    }

    /** The state of a dialog stops each of its messages by itself, and is no reason to hold back another dialog. */
    private void stop(RepairStep step, Obstacle obstacle) {
        if (obstacle == Obstacle.QUEUE_FULL) {
            stopped.putIfAbsent(new Line(step.service(), null), obstacle);
        } else if (step.group() != null && (obstacle == Obstacle.LOCKED || obstacle == Obstacle.REFUSED)) {
            stopped.putIfAbsent(new Line(step.service(), stopped.size() < MOST_GROUPS ? step.group() : null), obstacle);
        }
    }
}
