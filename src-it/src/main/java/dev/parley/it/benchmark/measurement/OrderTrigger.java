package dev.parley.it.benchmark.measurement;

/** What the trigger on the {@link OrderTable} does with each row. */
enum OrderTrigger {
    POST("post", "parley.post_request", 1, "PERFORM parley.post('Target', NEW.body, group_key => NEW.customer);"),
    DIALOG("begin, send and end", "parley.dialog_request", 3, """
            DECLARE
                handle uuid := parley.begin_dialog('Sender', 'Target');
            BEGIN
                PERFORM parley.send(handle, 'DEFAULT', NEW.body);
                PERFORM parley.end_conversation(handle);
            END;
            """),
    OUTBOX(
            "plain outbox",
            "outbox",
            1,
            "INSERT INTO outbox (destination, group_key, body) VALUES ('Target', NEW.customer, NEW.body);");

    final String label;

    /** Where its rows wait. */
    final String table;

    final int rowsPerOrder;
    final String statements;

    OrderTrigger(String label, String table, int rowsPerOrder, String statements) {
        this.label = label;
        this.table = table;
        this.rowsPerOrder = rowsPerOrder;
        this.statements = statements;
    }
}
