package dev.parley.it.crash.app;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Writes the ledger, in the thread's transaction. */
public final class Rows {
    public static final String TABLE = "CREATE TABLE ledger (id bigserial, stream text, stage text, number int)";

    /** The system property that names the ledger's datasource. */
    public static final String DATASOURCE = "crash.ledger";

    private Rows() {}

    static void add(Stage stage, Order order) {
        boolean bare = stage == Stage.HANDLED && order.stream().endsWith(Order.BARE);
        if (!bare && !CrashInjector.intercept(stage, order)) {
            insert(System.getProperty(DATASOURCE), stage, order);
        }
    }

    static void insert(String datasource, Stage stage, Order order) {
        try (Connection connection = Jndi.lookup(DataSource.class, datasource).getConnection()) {
            insert(connection, stage, order);
        } catch (SQLException | NamingException e) {
            throw new IllegalStateException("The database refused a row for " + order, e);
        }
    }

    static void insert(Connection connection, Stage stage, Order order) throws SQLException {
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO ledger (stream, stage, number) VALUES (?, ?, ?)")) {
            insert.setString(1, order.stream());
            insert.setString(2, stage.name());
            insert.setInt(3, order.number());
            insert.executeUpdate();
        }
    }
}
