package dev.parley.it.postgres;

import static dev.parley.it.postgres.Node.patiently;

import dev.parley.it.postgres.app.Task;
import dev.parley.testing.PostgresServer;
import java.util.List;
import java.util.UUID;

/** What has been committed for the application's tasks, read straight from the database. */
record CommittedTasks(PostgresServer postgres, String schema) {
    static String newText(Task task) {
        return task + "-" + UUID.randomUUID();
    }

    /** The id of the transaction that wrote each note with this text. */
    List<String> notes(String text) {
        return postgres.query("SELECT xmin FROM note WHERE text = '" + text + "'");
    }

    List<String> attempts(String text) {
        return postgres.query("SELECT attempt FROM note WHERE text = '" + text + "'");
    }

    /** The id of the transaction that sent each waiting message with this text. */
    List<String> messages(String text) {
        return postgres.query("SELECT xmin FROM " + schema + ".message WHERE body = '" + text + "'");
    }

    /** All that waits on the dialog of the message with this text, in order: a text, or else the kind of message. */
    List<String> dialogOf(String text) {
        return postgres.query("""
                SELECT CASE kind WHEN 'APPLICATION' THEN convert_from(body, 'UTF8') ELSE kind END FROM %1$s.message
                WHERE handle = (SELECT handle FROM %1$s.message WHERE body = '%2$s') ORDER BY sequence
                """.formatted(schema, text));
    }

    List<String> prepared() {
        return postgres.query("SELECT gid FROM pg_prepared_xacts ORDER BY gid");
    }

    void awaitNote(String text) {
        patiently().until(() -> !notes(text).isEmpty() && prepared().isEmpty());
    }

    String brokerId() {
        return postgres.query("SELECT id FROM " + schema + ".broker").get(0);
    }
}
