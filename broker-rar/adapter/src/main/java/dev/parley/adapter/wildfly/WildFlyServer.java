package dev.parley.adapter.wildfly;

import dev.parley.runtime.shared.EnlistedResources;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What WildFly tells of itself. */
public final class WildFlyServer {

    /** The system property that only WildFly sets. */
    public static final String DATA_DIRECTORY = "jboss.server.data.dir";

    private WildFlyServer() {}

    public static boolean isThisServer() {
        return System.getProperty(DATA_DIRECTORY) != null;
    }

    /** Null in a server other than WildFly. */
    static @Nullable Path dataDirectory() {
        String data = System.getProperty(DATA_DIRECTORY);
        return data == null ? null : Path.of(data);
    }

    /** The archive sees the subsystem's own classes only if its CDI container is going to get an OpenTelemetry. */
    public static boolean hasOpenTelemetry() {
        try {
            Class.forName(
                    "org.wildfly.extension.opentelemetry.api.OpenTelemetryCdiExtension",
                    false,
                    WildFlyServer.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException noSubsystem) {
            return false;
        }
    }

    public static EnlistedResources enlistedResources() {
        try {
            return new NarayanaResources();
        } catch (ReflectiveOperationException e) {
            throw NarayanaResources.hidden(e);
        }
    }

    /** Narayana is asked first, since the server's configuration need not take the id from the usual property. */
    public static String nodeId() {
        try {
            return narayanaNodeId();
        } catch (ReflectiveOperationException otherTransactionManager) {
            return System.getProperty("jboss.tx.node.id", "1");
        }
    }

    static String narayanaNodeId() throws ReflectiveOperationException {
        return String.valueOf(ServerModules.narayana("arjuna.coordinator.TxControl")
                .getMethod("getXANodeName")
                .invoke(null));
    }
}
