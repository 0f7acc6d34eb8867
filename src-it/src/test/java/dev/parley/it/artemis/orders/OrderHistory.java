package dev.parley.it.artemis.orders;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** The table of what has happened to each order. It is written in the caller's transaction. */
@ApplicationScoped
public class OrderHistory {
    @Resource(lookup = "java:jboss/datasources/ExampleDS")
    private DataSource database;

    public void createTable() {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE IF NOT EXISTS history (id SERIAL, order_id VARCHAR, event VARCHAR)");
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot create the table of orders", e);
        }
    }

    public void add(String order, String event) {
        try (Connection connection = database.getConnection();
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO history (order_id, event) VALUES (?, ?)")) {
            insert.setString(1, order);
            insert.setString(2, event);
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot record that order " + order + " was " + event, e);
        }
    }

    public List<String> of(String order) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement select =
                        connection.prepareStatement("SELECT event FROM history WHERE order_id = ? ORDER BY id")) {
            select.setString(1, order);
            List<String> events = new ArrayList<>();
            try (ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    events.add(rows.getString(1));
                }
            }
            return events;
        }
    }
}
