package dev.parley.broker.cluster;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** A datasource that refuses one kind of statement, as a connection pooler in front of PostgreSQL may. */
final class RefusingDataSource {

    private RefusingDataSource() {}

    static DataSource refusing(DataSource datasource, String keyword) {
        return guard(DataSource.class, datasource, keyword);
    }

    private static <T> T guard(Class<T> type, T target, String keyword) {
        return type.cast(Proxy.newProxyInstance(
                RefusingDataSource.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (arguments != null && arguments[0] instanceof String sql && sql.startsWith(keyword)) {
                        throw new SQLException(keyword + " is not supported", "0A000");
                    }
                    try {
                        Object result = method.invoke(target, arguments);
                        if (method.getReturnType() == Connection.class) {
                            return guard(Connection.class, (Connection) result, keyword);
                        }
                        return method.getReturnType() == Statement.class
                                ? guard(Statement.class, (Statement) result, keyword)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
