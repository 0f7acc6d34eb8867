package dev.parley.postgres.connection;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The driver's {@code PGConnection}, by reflection, as the driver may be the application's copy or our relocated one. */
public record DriverExtension(Object target, Map<String, Method> methods) {

    /**
     * The methods, cached by the driver's array class. The values hold no class of the adapter's, so that it can be
     * undeployed.
     */
    private static final ClassValue<Map<String, Method>> METHODS = new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> array) {
            String name = array.getPackageName().replaceFirst("\\.jdbc$", "") + ".PGConnection";
            try {
                return Stream.of(Class.forName(name, false, array.getClassLoader())
                                .getMethods())
                        .collect(Collectors.toUnmodifiableMap(
                                method -> key(method.getName(), method.getParameterCount()),
                                method -> method,
                                (first, overload) -> first));
            } catch (ClassNotFoundException e) {
                return Map.of();
            }
        }
    };

    /** Empty for a connection of another driver. Costs no I/O. */
    public static Optional<DriverExtension> of(Connection connection) throws SQLException {
        try {
            Map<String, Method> methods =
                    METHODS.get(connection.createArrayOf("int4", new Integer[0]).getClass());
            Method known = methods.get(key("getBackendPID", 0));
            return known == null
                    ? Optional.empty()
                    : Optional.of(new DriverExtension(connection.unwrap(known.getDeclaringClass()), methods));
        } catch (SQLFeatureNotSupportedException e) {
            return Optional.empty();
        }
    }

    /** The process id that the server announced at login. A pooler announces an invented one. */
    int announcedProcess() throws SQLException {
        return (Integer) requireNonNull(call("getBackendPID"));
    }

    boolean namesStatements() throws SQLException {
        return !Integer.valueOf(0).equals(call("getPrepareThreshold"));
    }

    void stopNamingStatements() throws SQLException {
        call("setPrepareThreshold", 0);
    }

    /** The value that the server has last reported for a setting; null if it has not, or the driver does not tell. */
    public @Nullable String reportedSetting(String name) throws SQLException {
        return methods.containsKey(key("getParameterStatus", 1)) ? (String) call("getParameterStatus", name) : null;
    }

    /** The payloads of the notifications that have come, or that come within the wait. */
    public List<String> notifications(int waitMillis) throws SQLException {
        List<String> payloads = new ArrayList<>();
        if (call("getNotifications", waitMillis) instanceof Object[] notifications) {
            try {
                Method payload = notifications.getClass().getComponentType().getMethod("getParameter");
                for (Object notification : notifications) {
                    payloads.add((String) payload.invoke(notification));
                }
            } catch (ReflectiveOperationException e) {
                throw new SQLException(e);
            }
        }
        return payloads;
    }

    private @Nullable Object call(String name, Object... arguments) throws SQLException {
        try {
            return requireNonNull(methods.get(key(name, arguments.length)), name)
                    .invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e);
        }
    }

    private static String key(String method, int parameters) {
        return method + "/" + parameters;
    }
}
