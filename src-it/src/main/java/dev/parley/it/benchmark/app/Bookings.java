package dev.parley.it.benchmark.app;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The listener's database work: a row for each message, if its archive names a datasource. */
public final class Bookings {
    public static final String SETTING = "datasource";
    public static final String TABLE = "CREATE TABLE booking (message_group int, sequence int)";

    public static final String INSERT = "INSERT INTO booking VALUES (?, ?)";

    private final @Nullable DataSource database =
            Settings.has(SETTING) ? Settings.lookUp(SETTING, DataSource.class) : null;

    void add(byte[] body) {
        if (database == null) {
            return;
        }
        Payload payload = Payload.of(body);
        try (Connection connection = database.getConnection();
                PreparedStatement insert = connection.prepareStatement(INSERT)) {
            insert.setInt(1, payload.group());
            insert.setInt(2, payload.sequence());
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
