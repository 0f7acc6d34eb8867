package dev.parley.postgres.script;

import java.util.List;

/**
 * The change of the tables from one format to the next. Its SQL is in {@code migration-<to>.sql}.
 *
 * @param removes what the format before it has, and a new store has not
 */
public record Migration(int to, String description, List<Scripts.Part> removes) {

    /** In order, from format 1 on. One that has been released never changes. */
    static final List<Migration> ALL = List.of(new Migration(
            2,
            "Shut out the nodes of format 1, give plain messages, subscriptions, remote endpoints and leases columns of their own, and count deliveries.",
            List.of(new Scripts.Part("table", "note"), new Scripts.Part("index", "stand_in"))));

    public static List<Migration> after(int format) {
        return ALL.stream().filter(migration -> migration.to > format).toList();
    }

    /** Routines are not renamed in it, so it can speak of those that had plain names. */
    public String script() {
        return Scripts.read("migration-" + to + ".sql");
    }
}
