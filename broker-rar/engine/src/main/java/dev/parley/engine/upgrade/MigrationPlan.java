package dev.parley.engine.upgrade;

import java.util.List;

/**
 * What a store needs before this release can use it.
 *
 * @param steps in order, as sentences; none if the store is up to date
 * @param obstacles what the steps would wait for, each as the object of "waits for"
 */
public record MigrationPlan(String store, int from, int to, List<String> steps, List<String> obstacles) {

    private static final int MOST_NAMED = 5;

    public static String step(int to, String description) {
        return "Format " + to + ": " + description;
    }

    /** The first line of a migration's progress. */
    public String begun() {
        return "Migrating %s. %s".formatted(store, String.join(" ", steps));
    }

    /** The last line of a migration's progress. */
    public String finished() {
        return "%s is up to date, in format %d.".formatted(store, to);
    }

    /** Joins the obstacles into one phrase that follows "waits for". */
    public static String inWords(List<String> obstacles) {
        String named = String.join(", and for ", obstacles.subList(0, Math.min(MOST_NAMED, obstacles.size())));
        return obstacles.size() > MOST_NAMED ? named + ", and for " + (obstacles.size() - MOST_NAMED) + " more" : named;
    }
}
