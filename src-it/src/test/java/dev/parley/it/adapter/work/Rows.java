package dev.parley.it.adapter.work;

import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.UUID;
import javax.sql.DataSource;

/** The application's table: a row for each thing that it has done. */
@Stateless
public class Rows {
    public static final String DATASOURCE = "java:/WorkDS";
    public static final String TABLE =
            "CREATE TABLE work (id bigserial, run text, dialog uuid, position bigint, attempt int)";

    @Resource(lookup = DATASOURCE)
    DataSource database;

    public void add(String run, UUID dialog, long position, int attempt) {
        try (Connection connection = database.getConnection()) {
            insert(connection, run, dialog, position, attempt);
        } catch (SQLException e) {
            throw new IllegalStateException("The database refused a row", e);
        }
    }

    private static void insert(Connection connection, String run, UUID dialog, long position, int attempt)
            throws SQLException {
        // The pause makes deliveries long enough to overlap, and to be caught in the middle.
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO work (run, dialog, position, attempt) SELECT ?, ?, ?, ? FROM pg_sleep(0.02)")) {
            insert.setString(1, run);
            insert.setObject(2, dialog);
            insert.setLong(3, position);
            insert.setInt(4, attempt);
            insert.executeUpdate();
        }
    }
}
