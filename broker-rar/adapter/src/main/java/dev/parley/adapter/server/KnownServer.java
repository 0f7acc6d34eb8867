package dev.parley.adapter.server;

import dev.parley.adapter.wildfly.WildFlyServer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The servers that Parley is tested on. Each shows itself by the system property that names its directory. */
public enum KnownServer {
    WILDFLY(WildFlyServer.DATA_DIRECTORY),
    LIBERTY("server.output.dir"),
    PAYARA("com.sun.aas.instanceRoot");

    private final String property;

    KnownServer(String property) {
        this.property = property;
    }

    /** Empty in any other server. */
    public static Optional<KnownServer> find() {
        return Stream.of(values()).filter(KnownServer::isThisServer).findFirst();
    }

    public boolean isThisServer() {
        return System.getProperty(property) != null;
    }

    Path directory() {
        return Path.of(System.getProperty(property));
    }
}
