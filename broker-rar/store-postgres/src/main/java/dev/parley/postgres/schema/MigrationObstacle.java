package dev.parley.postgres.schema;

import dev.parley.engine.upgrade.MigrationPlan;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Something that a migration waits for.
 *
 * @param description a phrase that follows "waits for"
 */
public record MigrationObstacle(Kind kind, String description) {

    enum Kind {
        OLDER_NODE("Stop the servers of the older release."),
        PREPARED_TRANSACTION(
                "Start each server that has a prepared transaction with this release, so that its transaction manager finishes it."
                        + " Only if that manager's log is lost, give it the outcome of its other resources: with force-branch"
                        + " if diagnose lists it as an XA branch, and otherwise with COMMIT PREPARED or ROLLBACK PREPARED."),
        OPEN_TRANSACTION(
                "Let each open transaction end. If its client is frozen, roll it back with SELECT pg_terminate_backend(<process>)."),
        PRIVILEGE("Have a DBA run that SQL, or run parley-cli migrate as the owner of the tables."),
        DEPENDENT(
                "Drop each dependent object. Parley's views and functions get new names, so create it again after the migration.");

        private final String remedy;

        Kind(String remedy) {
            this.remedy = remedy;
        }
    }

    static List<String> descriptions(List<MigrationObstacle> obstacles) {
        return obstacles.stream().map(MigrationObstacle::description).toList();
    }

    public static String inWords(List<MigrationObstacle> obstacles) {
        return MigrationPlan.inWords(descriptions(obstacles));
    }

    public static String remedies(List<MigrationObstacle> obstacles) {
        return obstacles.stream()
                .map(obstacle -> obstacle.kind.remedy)
                .distinct()
                .collect(Collectors.joining(" "));
    }
}
