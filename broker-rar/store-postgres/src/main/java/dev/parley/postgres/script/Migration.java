package dev.parley.postgres.script;

import java.util.List;

/**
 * The change of the tables from one format to the next. Its SQL is in {@code migration-<to>.sql}.
 *
 * @param removes the objects of the previous format that a new store does not have
 */
public record Migration(int to, String description, List<Scripts.Part> removes) {

    /** In order, from format 1 on. A migration never changes once it is released. */
    static final List<Migration> ALL = List.of(new Migration(
            2,
            "Shut out the nodes of format 1, give plain messages, subscriptions, remote endpoints and leases columns of their own, and count deliveries.",
            List.of(new Scripts.Part("table", "note"), new Scripts.Part("index", "stand_in"))));

    public static List<Migration> after(int format) {
        return ALL.stream().filter(migration -> migration.to > format).toList();
    }

    /** The names of routines get no suffix in this script, so it can refer to those of format 1. */
    public String script() {
        return Scripts.read("migration-" + to + ".sql");
    }
}
