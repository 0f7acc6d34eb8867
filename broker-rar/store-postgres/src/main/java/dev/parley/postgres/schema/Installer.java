package dev.parley.postgres.schema;

import dev.parley.BrokerException;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.Schema;
import dev.parley.postgres.statement.Rows;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks that a database can keep the guarantees, and creates the broker's objects if they are not there. */
public final class Installer {

    /** Serialises the nodes that start together. The later ones then find the work done. */
    static final String LOCK_INSTALLATION = "SELECT pg_advisory_xact_lock(hashtextextended('parley.install', 0))";

    private static final Logger LOG = LoggerFactory.getLogger(Installer.class);
    private static final int OLDEST_VERSION = 13;

    private record Broker(UUID id, int format) {}

    private final Sql sql;
    private final Schema schema;
    private final String store;

    public Installer(Sql sql, Schema schema, String store) {
        this.sql = sql;
        this.schema = schema;
        this.store = store;
    }

    /** Returns the broker's id. The tables may then still have an older format. */
    public UUID install(boolean prepares) throws SQLException {
        check(prepares);
        return sql.atomically(own -> {
            sql.run(LOCK_INSTALLATION);
            SchemaCheck objects = new SchemaCheck(sql, schema);
            if (!objects.showsBroker()) {
                create(objects);
                sql.checkSettings();
            }
            return verify();
        });
    }

    /** Checks the broker that is there, and changes nothing. */
    public void requireBroker() throws SQLException {
        check(false);
        if (!new SchemaCheck(sql, schema).showsBroker()) {
            throw refusal("the schema holds no broker. Check its name and the database's");
        }
        verify();
    }

    static void requireReadable(int format, String store) {
        if (format > Schema.FORMAT) {
            throw refusal(
                    store,
                    "it has format %d, and this Parley reads up to format %d. Use the newer Parley that wrote it"
                            .formatted(format, Schema.FORMAT));
        }
    }

    private void check(boolean prepares) throws SQLException {
        DatabaseMetaData product = sql.connection().getMetaData();
        if (!product.getDatabaseProductName().equals("PostgreSQL")
                || product.getDatabaseMajorVersion() < OLDEST_VERSION) {
            throw refusal("it is %s %s. Use PostgreSQL %d or later"
                    .formatted(product.getDatabaseProductName(), product.getDatabaseProductVersion(), OLDEST_VERSION));
        }
        if (!setting("server_encoding").equals("UTF8")) {
            throw refusal("its encoding is " + setting("server_encoding")
                    + ", which cannot hold every name. Use a UTF8 database");
        }
        if (prepares && setting("max_prepared_transactions").equals("0")) {
            throw refusal("max_prepared_transactions is 0, so it cannot take part in two-phase commit. Raise that to"
                    + " max_connections and restart PostgreSQL, or use the shared mode, which needs none: set"
                    + " parley.datasource to the JNDI name of the application's datasource");
        }
        if (setting("fsync").equals("off")) {
            LOG.warn("fsync is off in {}. A power cut can lose or damage messages.", store);
        }
    }

    private void create(SchemaCheck objects) throws SQLException {
        Optional<String> obstacle = objects.firstInTheWay();
        if (obstacle.isPresent()) {
            throw refusal(
                    "the schema holds no broker, but the name of Parley's " + obstacle.get()
                            + " is taken. Nothing was changed. Set parley.schema to a new one, or restore a backup if this one had a broker");
        }
        sql.execute(schema.creation());
        sql.execute(schema.objects());
    }

    // The format is checked first, as a newer one may not have all of these objects.
    private UUID verify() throws SQLException {
        SchemaCheck objects = new SchemaCheck(sql, schema);
        if (!objects.hasBrokerTable()) {
            throw damaged("it lacks the table broker");
        }
        Broker broker = sql.first(this::broker, "SELECT id, format FROM parley.broker")
                .orElseThrow(() -> damaged("its broker table is empty"));
        Optional<String> missing = objects.firstMissing(broker.format());
        if (missing.isPresent()) {
            throw damaged("it lacks the " + missing.get());
        }
        Optional<String> unlogged = objects.firstUnlogged();
        if (unlogged.isPresent()) {
            throw refusal(
                    "its %s is unlogged, so a crash would empty it and no standby has it. Make it logged again, with ALTER ... SET LOGGED"
                            .formatted(unlogged.get()));
        }
        return broker.id();
    }

    private BrokerException damaged(String how) {
        return refusal(
                "the schema is damaged: " + how
                        + ". Nothing was changed. Restore a backup, or set parley.schema to a new one to start with no messages");
    }

    private Broker broker(ResultSet row) throws SQLException {
        int format = row.getInt("format");
        requireReadable(format, store);
        return new Broker(Rows.uuid(row, "id"), format);
    }

    private String setting(String name) throws SQLException {
        return sql.first(row -> row.getString(1), "SELECT current_setting(?)", name)
                .orElseThrow();
    }

    private BrokerException refusal(String why) {
        return refusal(store, why);
    }

    private static BrokerException refusal(String store, String why) {
        return new BrokerException(BrokerException.CONFIGURATION, "Parley cannot use " + store + ": " + why + ".");
    }
}
