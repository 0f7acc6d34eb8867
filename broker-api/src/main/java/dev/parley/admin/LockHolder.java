package dev.parley.admin;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** A transaction that holds conversation groups: an application's, or the broker's own background work. */
public interface LockHolder {

    /** Its thread, its AMQP client, its PostgreSQL process or its XA branch, in words. */
    String description();

    /** When it took its first group. On PostgreSQL, when it began or was prepared. */
    Instant since();

    /** Up to 100 of its groups. Of another node's, PostgreSQL tells only those that somebody waits for. */
    List<UUID> groups();

    /** The transactions that wait for it, in words. */
    List<String> waiters();
}
