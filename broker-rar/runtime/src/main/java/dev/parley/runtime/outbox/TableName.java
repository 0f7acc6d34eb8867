package dev.parley.runtime.outbox;

import dev.parley.BrokerException;

/** The name of an outbox table, which is safe to put into SQL as it is. */
public record TableName(String text) {

    public static final TableName DEFAULT = new TableName("parley_outbox");

    public TableName {
        // With a suffix, it still fits into PostgreSQL's 63 bytes.
        if (!text.matches("([A-Za-z_]\\w{0,62}\\.)?[A-Za-z_]\\w{0,49}")) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "'%s' cannot be the name of an outbox table. Use up to 50 ASCII letters, digits and underscores, with no digit first, as in parley_outbox or shop.parley_outbox."
                            .formatted(text));
        }
    }

    /** The table of one row that says which broker drains this one. */
    String owner() {
        return text + "_owner";
    }

    String withoutSchema() {
        return text.substring(text.indexOf('.') + 1);
    }

    @Override
    public String toString() {
        return text;
    }
}
