package dev.parley.admin.http;

import static dev.parley.admin.http.ServedShop.ADMIN;
import static dev.parley.admin.http.ServedShop.READ_ONLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.PostgresServer;
import dev.parley.testing.ReusedSchemas;
import dev.parley.testing.broker.TestStore;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A served broker with a client for each role. With {@code -Dtest.store=POSTGRES}, every one is on PostgreSQL. */
abstract class ApiTest {

    @TempDir
    Path directory;

    ServedShop shop;
    RawHttpClient admin;
    RawHttpClient reader;

    private String schema;

    boolean isOnPostgres() {
        return TestStore.KIND != TestStore.Kind.SQLITE;
    }

    Map<String, String> moreSettings() {
        return Map.of();
    }

    @BeforeEach
    void serve() {
        Map<String, String> settings = new HashMap<>(Map.of("traceUrl", "http://localhost:16686/trace/{traceId}"));
        settings.putAll(moreSettings());
        if (isOnPostgres()) {
            schema = ReusedSchemas.take();
            settings.putAll(
                    Map.of("store", PostgresServer.common().url(), "user", PostgresServer.USER, "schema", schema));
        }
        shop = new ServedShop(directory, settings);
        admin = new RawHttpClient(shop, ADMIN);
        reader = new RawHttpClient(shop, READ_ONLY);
    }

    @AfterEach
    void stop() {
        shop.close();
        if (schema != null) {
            ReusedSchemas.release(schema);
        }
        assertThat(shop.log).noneMatch(line -> line.contains(ADMIN) || line.contains(READ_ONLY));
    }

    /** The routes that the server lists when it is asked for one that it lacks. */
    List<String> routes() {
        return Pattern.compile("/[a-z0-9/-]+")
                .matcher(admin.get("/nothing").body())
                .results()
                .map(route -> route.group())
                .toList();
    }
}
