package dev.parley.it.crash;

import dev.parley.it.crash.app.Rows;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.util.List;

/** Where the broker is, and how that relates to the ledger's datasource. */
enum Mode {
    EMBEDDED,
    OWN_CONNECTIONS,
    /** Messages and rows are one local transaction. */
    SHARED_DATASOURCE,
    /** The broker shares one XA datasource, and the ledger is in another. */
    SHARED_XA_DATASOURCE;

    /** All, unless {@code -Dmode} names one. */
    static List<Mode> chosen() {
        String only = System.getProperty("mode");
        return only == null ? List.of(values()) : List.of(valueOf(only));
    }

    boolean isShared() {
        return this == SHARED_DATASOURCE || this == SHARED_XA_DATASOURCE;
    }

    void configure(WildFly server, PostgresServer postgres) {
        server.property("crash.database", postgres.url())
                .property(Rows.DATASOURCE, this == SHARED_DATASOURCE ? "java:/SharedDS" : "java:/LedgerDS");
        switch (this) {
            case EMBEDDED -> {}
            case OWN_CONNECTIONS ->
                server.property("parley.store", postgres.url())
                        .property("parley.user", PostgresServer.USER)
                        .property("parley.maxConnections", 200);
            case SHARED_DATASOURCE -> server.property("parley.datasource", "java:/SharedDS");
            case SHARED_XA_DATASOURCE -> server.property("parley.datasource", "java:/SharedXaDS");
        }
    }
}
