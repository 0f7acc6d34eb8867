package dev.parley.runtime.outbox;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Lends connections to the database of an outbox. For one thread. */
public interface ConnectionSource {

    /** Finds a datasource, which may not exist yet. */
    interface Lookup {
        DataSource find() throws SQLException;
    }

    Connection take() throws SQLException;

    /** {@code sound} is false if the connection has failed. */
    default void giveBack(Connection connection, boolean sound) throws SQLException {
        connection.close();
    }

    /** A failure's text, with no secret in it. */
    default String describe(Exception failure) {
        return failure.toString();
    }

    /** Closes what it keeps between calls. */
    default void release() {}

    /** Looks the datasource up each time, as a server may replace it. */
    static ConnectionSource of(Lookup datasource) {
        return () -> datasource.find().getConnection();
    }
}
