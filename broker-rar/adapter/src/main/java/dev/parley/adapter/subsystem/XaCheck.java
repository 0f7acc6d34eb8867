package dev.parley.adapter.subsystem;

import dev.parley.BrokerException;
import dev.parley.adapter.server.ServerNames;
import dev.parley.adapter.server.ServerTransactions;
import dev.parley.adapter.wildfly.WildFlyServer;
import dev.parley.runtime.shared.EnlistedResources;
import jakarta.transaction.NotSupportedException;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Finds out whether a datasource is XA, which it shows only by the resource that it enlists. */
final class XaCheck {
    private XaCheck() {}

    /** The thread must have no transaction. */
    static boolean isXa(String datasource) {
        TransactionManager manager = ServerTransactions.manager("The move from Artemis");
        EnlistedResources enlisted = WildFlyServer.enlistedResources();
        try {
            DataSource pool = (DataSource) ServerNames.lookUpFirst(List.of(datasource));
            manager.begin();
            try (Connection unused = pool.getConnection()) {
                return enlisted.of(manager.getTransaction()).stream().noneMatch(enlisted::isOnePhase);
            } finally {
                manager.rollback();
            }
        } catch (NamingException | NotSupportedException | SQLException | SystemException e) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "Parley's datasource %s gives no connection in a transaction. Check it and its database."
                            .formatted(datasource),
                    e);
        }
    }
}
