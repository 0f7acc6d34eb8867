package dev.parley.it.portability.app;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** The application's table, in the server's XA datasource. */
@ApplicationScoped
public class Ledger {
    @Resource(lookup = "jdbc/Ledger")
    DataSource database;

    public void write(String name, String step) {
        try (Connection connection = database.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO entries VALUES (?, ?)")) {
            insert.setString(1, name);
            insert.setString(2, step);
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** What every listener does with a request. One whose name says so fails at its first attempt, after the reply. */
    public void handle(String name, int attempt, Consumer<String> reply) {
        write(name, "handled");
        reply.accept(name + " at attempt " + attempt);
        if (name.startsWith("failing") && attempt == 1) {
            throw new IllegalStateException("The first attempt at " + name + " fails.");
        }
    }
}
