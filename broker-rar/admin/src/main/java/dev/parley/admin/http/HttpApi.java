package dev.parley.admin.http;

import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.metrics.Metrics;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.runtime.config.Settings;
import dev.parley.transport.NetworkThreads;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP API and the console. It has threads of its own, so that it answers when the server's are all stuck. */
public final class HttpApi implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(HttpApi.class);

    private final NetworkThreads threads = new NetworkThreads("parley-http");

    private HttpApi() {}

    /**
     * Empty if the settings leave it off.
     *
     * @throws dev.parley.BrokerException if they are wrong or unsafe, or the port is taken
     */
    public static Optional<HttpApi> start(
            BrokerInspector broker, BrokerRepairs repairs, Metrics metrics, Settings settings) {
        return HttpOptions.of(settings.values()).map(options -> {
            ApiRoutes routes = new ApiRoutes(options, broker, repairs, metrics);
            HttpApi api = new HttpApi();
            try {
                LOG.info("Parley's console is at {}", new HttpPort(options, api.threads, routes).open());
                return api;
            } catch (RuntimeException e) {
                api.close();
                throw e;
            }
        });
    }

    @Override
    public void close() {
        threads.stopAfter(() -> LOG.debug("Parley's console is closing."));
    }
}
