package dev.parley.it.server;

import dev.parley.testing.PostgresServer;
import java.io.File;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jboss.dmr.ModelNode;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.postgresql.Driver;

/** The two kinds of PostgreSQL datasource, set up as {@code docs/operations/postgresql.md} advises. Each is bound at {@code java:/name}. */
public enum Datasource {
    PLAIN("data-source"),
    XA("xa-data-source");

    private static final String DRIVER = "postgresql.jar";
    private static final String EXTENSIONS = "org.jboss.jca.adapters.jdbc.extensions.postgres.";
    private static final Map<String, String> ADVISED = Map.of(
            "driver-name", DRIVER,
            "user-name", PostgresServer.USER,
            "password", "unused",
            "max-pool-size", "40",
            "flush-strategy", "Gracefully",
            "background-validation", "true",
            "background-validation-millis", "10000",
            "valid-connection-checker-class-name", EXTENSIONS + "PostgreSQLValidConnectionChecker",
            "exception-sorter-class-name", EXTENSIONS + "PostgreSQLExceptionSorter");

    private final String type;

    Datasource(String type) {
        this.type = type;
    }

    /** The deployment that every datasource needs. */
    public static JavaArchive driver() {
        try {
            File jar = new File(Driver.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return ShrinkWrap.create(JavaArchive.class, DRIVER)
                    .merge(ShrinkWrap.createFromZipFile(JavaArchive.class, jar));
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    public void add(Management server, String name, String url, Map<String, String> moreAttributes) {
        Map<String, String> attributes = new HashMap<>(ADVISED);
        attributes.put("jndi-name", "java:/" + name);
        attributes.putAll(moreAttributes);
        if (this == PLAIN) {
            attributes.put("connection-url", url);
            server.execute(address(name), "add", attributes);
        } else {
            attributes.put("xa-datasource-class", "org.postgresql.xa.PGXADataSource");
            server.batch(List.of(
                    Management.request(address(name), "add", attributes),
                    Management.request(address(name) + "/xa-datasource-properties=URL", "add", Map.of("value", url))));
        }
    }

    /** Removes every datasource of this kind but the stock one, with no reload. */
    public void removeAll(Management server) {
        for (ModelNode name : server.execute(
                        "/subsystem=datasources", "read-children-names", Map.of("child-type", type))
                .asList()) {
            if (!name.asString().equals("ExampleDS")) {
                ModelNode request = Management.request(address(name.asString()), "remove", Map.of());
                request.get("operation-headers", "allow-resource-service-restart")
                        .set(true);
                server.execute(request);
            }
        }
    }

    private String address(String name) {
        return "/subsystem=datasources/" + type + "=" + name;
    }
}
