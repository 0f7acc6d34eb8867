package dev.parley.it.portability;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** An application server in a process of its own, on loopback. It starts again on the same data and ports. */
interface Server extends AutoCloseable {

    /**
     * What every server is given, besides {@code parley.rar}.
     *
     * @param driver has the class of the XA datasource
     * @param database the JDBC URL for that datasource
     * @param environment Parley's settings
     */
    record Setup(WebArchive application, JavaArchive driver, String database, Map<String, String> environment) {}

    /** Sets the server up as the manual says, and leaves it running. */
    void install(Setup setup) throws IOException;

    /** The application may not answer yet when this returns. */
    void start();

    /** Shuts down in good order. */
    void stop();

    void kill();

    int httpPort();

    /** Where the embedded store is by default. */
    Path store();

    /** All that the server has logged, over all its runs. */
    String log();

    @Override
    void close();
}
