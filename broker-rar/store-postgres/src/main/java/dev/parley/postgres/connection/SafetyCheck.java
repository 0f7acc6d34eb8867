package dev.parley.postgres.connection;

import dev.parley.engine.store.Alert;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.PGProperty;
import org.postgresql.jdbc.SslMode;
import org.postgresql.ssl.NonValidatingFactory;

/** Checks whether the server's settings or the link to it endanger messages, and keeps the last result. Thread-safe. */
public final class SafetyCheck {

    private static final Pattern LOOPBACK = Pattern.compile("(?i)|localhost|127(\\.[0-9]{1,3}){3}|\\[(::|(0:){7})1]");

    private static final String SETTINGS = """
            SELECT current_setting('fsync') = 'off',
                current_setting('synchronous_commit') = 'local' AND current_setting('synchronous_standby_names') <> ''""";

    // A dummy write, as only a transaction that has written something waits for the standby.
    private static final String SYNCHRONOUS_WRITE = "SELECT set_config('synchronous_commit', 'on', true);"
            + " INSERT INTO parley.conversation_group VALUES (?); DELETE FROM parley.conversation_group WHERE id = ?";

    private record Settings(boolean skipsSync, boolean skipsStandby) {}

    private volatile List<Alert> alerts = List.of();
    private volatile boolean skipsStandby;

    public List<Alert> alerts() {
        return alerts;
    }

    public List<Alert> inspect(Sql sql) throws SQLException {
        Settings settings = sql.first(row -> new Settings(row.getBoolean(1), row.getBoolean(2)), SETTINGS)
                .orElseThrow();
        List<Alert> found = new ArrayList<>();
        if (settings.skipsSync()) {
            found.add(new Alert(
                    Alert.Kind.STORE_UNSAFE,
                    "PostgreSQL's fsync",
                    "fsync is off, so a power cut can lose or damage committed messages.",
                    "Set fsync = on in postgresql.conf."));
        }
        unverifiedLink(sql.login().url()).ifPresent(found::add);
        skipsStandby = settings.skipsStandby();
        alerts = List.copyOf(found);
        return alerts;
    }

    /**
     * Call after COMMIT PREPARED, which runs outside a transaction and so cannot override {@code synchronous_commit =
     * local}. It makes a later commit wait for the standby, which then has the earlier one too.
     */
    public void awaitStandby(Sql sql) throws SQLException {
        if (skipsStandby) {
            UUID unused = UUID.randomUUID();
            sql.run(SYNCHRONOUS_WRITE, unused, unused);
        }
    }

    public static Optional<Alert> unverifiedLink(String url) throws SQLException {
        Properties options = OwnDriver.parseUrl(url, null);
        if (options == null || verifiesServer(options)) {
            return Optional.empty();
        }
        return Stream.of(
                        String.valueOf(PGProperty.PG_HOST.getOrDefault(options)).split(",", -1))
                .filter(host -> !LOOPBACK.matcher(host).matches())
                .findFirst()
                .map(host -> new Alert(
                        Alert.Kind.STORE_UNSAFE,
                        "the link to PostgreSQL",
                        "The URL does not have the certificate of " + host + " verified, so whoever can intercept the"
                                + " connection can read and change messages.",
                        "Add sslmode=verify-full to the URL, and sslrootcert with the file of the certificate that"
                                + " signed the server's."));
    }

    // A socket factory means a Unix socket or a cloud's tunnel, and Kerberos identifies the server by itself.
    private static boolean verifiesServer(Properties options) throws SQLException {
        String tlsFactory = String.valueOf(PGProperty.SSL_FACTORY.getOrDefault(options));
        return PGProperty.SOCKET_FACTORY.isPresent(options)
                || "require".equalsIgnoreCase(PGProperty.GSS_ENC_MODE.getOrDefault(options))
                || (SslMode.of(options).verifyPeerName()
                        && !tlsFactory.endsWith(NonValidatingFactory.class.getSimpleName()));
    }
}
