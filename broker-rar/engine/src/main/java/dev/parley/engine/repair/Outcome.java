package dev.parley.engine.repair;

import dev.parley.admin.BulkRepair;
import dev.parley.engine.work.UnitOfWork;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What became of one step of a bulk repair. */
sealed interface Outcome {

    Outcome DONE = new Done(0);

    /** A reader or another operator has taken the message since it was listed. */
    Outcome GONE = new Gone();

    /** {@code bytes} is what the step keeps in memory until the commit. */
    record Done(long bytes) implements Outcome {}

    record Gone() implements Outcome {}

    /** Nothing has changed, and the step can be tried again once this group is free. */
    record Busy(UUID group) implements Outcome {}

    record Left(BulkRepair.Obstacle obstacle, String reason) implements Outcome {

        static Left refused(String reason) {
            return new Left(BulkRepair.Obstacle.REFUSED, reason);
        }
    }

    /** Locks and loads dialogs or plain messages without waiting. Empty unless the group of one is busy. */
    static Optional<Outcome> lock(UnitOfWork unit, List<UUID> handles) {
        for (UUID handle : handles) {
            UUID busy = unit.tryDialog(handle);
            if (busy != null) {
                return Optional.of(new Busy(busy));
            }
        }
        return Optional.empty();
    }
}
