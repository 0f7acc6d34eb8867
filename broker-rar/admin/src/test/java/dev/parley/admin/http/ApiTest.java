package dev.parley.admin.http;

import static dev.parley.admin.http.ServedShop.ADMIN;
import static dev.parley.admin.http.ServedShop.READ_ONLY;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A served broker with a client for each role. */
abstract class ApiTest {

    @TempDir
    Path directory;

    ServedShop shop;
    RawHttpClient admin;
    RawHttpClient reader;

    @BeforeEach
    void serve() {
        shop = new ServedShop(directory);
        admin = new RawHttpClient(shop, ADMIN);
        reader = new RawHttpClient(shop, READ_ONLY);
    }

    @AfterEach
    void stop() {
        shop.close();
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
