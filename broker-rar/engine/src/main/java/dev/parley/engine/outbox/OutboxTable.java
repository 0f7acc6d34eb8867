package dev.parley.engine.outbox;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An outbox table in an application's database. For one thread at a time.
 *
 * <p>Each call is a transaction of its own, which sees all that was committed before it and never makes a writer wait. A
 * call that fails throws {@link OutboxException}, and may or may not have had its effect.
 */
public interface OutboxTable {

    /**
     * Identifies a row for good. The id alone does not, as a database hands ids out again after a TRUNCATE or a restore.
     *
     * @param token a random text that the database has given the row
     */
    record RowKey(long id, String token) {}

    /**
     * A row without its message.
     *
     * @param size the bytes of its body, headers and group key
     */
    record Head(RowKey key, String service, long size) {}

    /**
     * A row that stays in the table and is not listed, until somebody clears its error.
     *
     * @param text in ASCII, so that any connection can store it
     */
    record Refusal(RowKey key, int errorNumber, String text) {}

    /**
     * Which broker drains the table.
     *
     * @param outbox identifies the table, by whatever name a node reaches it
     */
    record Owner(UUID broker, UUID outbox) {}

    /**
     * What is in the table.
     *
     * @param refused one of the rows that have an error, if there is any
     */
    record Survey(long count, Duration oldest, Optional<Refusal> refused) {}

    /** The table's name in SQL. */
    String name();

    /** The statement that leaves the table with no owner. */
    String disowning();

    /** Stores this owner unless there is one, and returns the stored one. */
    Owner claim(Owner proposed);

    /**
     * The first rows that have no error, by service and then by id, all as of one instant.
     *
     * @param after lists only the services that the database sorts behind this one; null for all
     */
    List<Head> list(@Nullable String after, int most);

    /** Those of these rows that are still there. One that the database cannot read goes to {@code unreadable}. */
    Map<RowKey, OutboxRow> load(List<RowKey> keys, Consumer<RowKey> unreadable);

    /** Returns only if none of these rows is there any more. */
    void delete(List<RowKey> keys);

    void refuse(List<Refusal> refusals);

    /** Its cost does not grow with the number of rows, so a large count is an estimate. */
    Survey survey();
}
