package dev.parley.postgres;

import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.postgres.connection.ApplicationTransaction;
import dev.parley.postgres.connection.Connections;
import dev.parley.postgres.connection.OwnConnections;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executor;

/** Opens stores on the tests' PostgreSQL. */
final class Stores {

    private Stores() {}

    static PostgresStore own(Schema schema, Executor threads) {
        return own(PostgresServer.common(), schema, null, threads);
    }

    static PostgresStore own(PostgresServer server, Schema schema, NodeIdentity node, Executor threads) {
        return open(new DatabaseLogin(server.url(), PostgresServer.USER, null), schema, node, threads);
    }

    static PostgresStore open(DatabaseLogin login, Schema schema, NodeIdentity node, Executor threads) {
        Connections connections = new OwnConnections(login, 20);
        try {
            return PostgresStore.opener(connections, schema, node, threads).get();
        } catch (RuntimeException e) {
            connections.close();
            throw e;
        }
    }

    /** A store each of whose transactions joins one that an application has begun, and that the application ends. */
    static Store shared(Schema schema, Executor threads) {
        PostgresStore store = own(schema, threads);
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> method.getName().equals("begin")
                        ? new Application().join(store)
                        : call(store, method, arguments));
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static final class Application implements ApplicationTransaction {

        private Connection connection;
        private boolean doomed;

        @Override
        public <T> T use(Work<T> work) throws SQLException {
            if (connection == null) {
                connection = PostgresServer.common().connect();
                connection.setAutoCommit(false);
            }
            return work.on(connection);
        }

        @Override
        public void setRollbackOnly() {
            doomed = true;
        }

        StoreTransaction join(PostgresStore store) {
            StoreTransaction joined = store.join(this);
            return (StoreTransaction) Proxy.newProxyInstance(
                    Store.class.getClassLoader(),
                    new Class<?>[] {StoreTransaction.class},
                    (proxy, method, arguments) -> {
                        try {
                            return call(joined, method, arguments);
                        } finally {
                            if (doomed || method.getName().equals("commit")) {
                                end();
                            }
                        }
                    });
        }

        private void end() throws SQLException {
            try (Connection ending = connection) {
                connection = null;
                if (ending != null && doomed) {
                    ending.rollback();
                } else if (ending != null) {
                    ending.commit();
                }
            }
        }
    }
}
