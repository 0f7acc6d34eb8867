package dev.parley.it.postgres.app;

/** The ways in which the application writes a note and sends a message in one transaction. */
public enum Task {
    JDBC,
    JPA,
    /** The message is sent by the entity, while JPA flushes at commit. */
    JPA_CALLBACK,
    /** On the first attempt, a further statement fails and its exception is swallowed. */
    SWALLOW,
    /** The listener goes on to send from SQL and from Java by turns, and ends the dialog. */
    ALTERNATE,
    OTHER_JDBC,
    /** The other datasource joins the transaction only at commit. */
    OTHER_JPA,
    /** The server dies with both branches prepared, and nothing in its log. */
    HALT_UNDECIDED,
    /** The server dies with both branches prepared, and the commit in its log. */
    HALT_DECIDED
}
