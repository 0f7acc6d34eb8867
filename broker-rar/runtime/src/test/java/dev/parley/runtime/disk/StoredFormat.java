package dev.parley.runtime.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.postgres.connection.Login;
import dev.parley.postgres.script.Schema;
import dev.parley.runtime.config.StoreLocation;
import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** How a store is kept as a fixture, in {@code formats/<store>-<format>/} among the test resources. */
public enum StoredFormat {
    SQLITE("shop.db.gz") {
        @Override
        StoreLocation empty(Path scratch) throws IOException {
            return new StoreLocation.Directory(Files.createTempDirectory(scratch, "store"));
        }

        @Override
        int formatOf(StoreLocation closed) throws IOException {
            // The user version, in the file's header.
            return ByteBuffer.wrap(save(closed)).getInt(60);
        }

        @Override
        byte[] save(StoreLocation closed) throws IOException {
            return Files.readAllBytes(file(closed));
        }

        @Override
        StoreLocation load(byte[] saved, Path scratch) throws IOException {
            StoreLocation location = empty(scratch);
            Files.write(file(location), saved);
            return location;
        }

        @Override
        List<String> layoutOf(StoreLocation closed) throws SQLException {
            try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file(closed))) {
                return PostgresDump.column(connection, "SELECT name || ' ' || coalesce(sql, '') FROM sqlite_schema");
            }
        }

        private Path file(StoreLocation location) {
            return ((StoreLocation.Directory) location).path().resolve("parley.db");
        }
    },

    POSTGRES("shop.sql.gz") {
        @Override
        StoreLocation empty(Path scratch) {
            String database = PostgresServer.newSchemaName();
            PostgresServer.common().execute("CREATE DATABASE " + database);
            return new StoreLocation.Url(
                    new Login(PostgresServer.common().url(database), PostgresServer.USER, null), Schema.DEFAULT, 8);
        }

        @Override
        int formatOf(StoreLocation closed) throws SQLException {
            try (PostgresDump database = new PostgresDump(closed)) {
                return database.format();
            }
        }

        @Override
        byte[] save(StoreLocation closed) throws Exception {
            try (PostgresDump database = new PostgresDump(closed)) {
                return database.dump().getBytes(UTF_8);
            }
        }

        @Override
        StoreLocation load(byte[] saved, Path scratch) throws Exception {
            StoreLocation location = empty(scratch);
            try (PostgresDump database = new PostgresDump(location)) {
                database.restore(new String(saved, UTF_8));
            }
            return location;
        }

        @Override
        List<String> layoutOf(StoreLocation closed) throws SQLException {
            try (PostgresDump database = new PostgresDump(closed)) {
                return database.layout();
            }
        }
    };

    /** The far broker, which is always on the embedded store. */
    static final String BANK = "bank.db.gz";

    final String shop;

    StoredFormat(String shop) {
        this.shop = shop;
    }

    abstract StoreLocation empty(Path scratch) throws IOException;

    abstract int formatOf(StoreLocation closed) throws Exception;

    /** The definitions of its tables, indexes and triggers. */
    abstract List<String> layoutOf(StoreLocation closed) throws SQLException;

    abstract byte[] save(StoreLocation closed) throws Exception;

    abstract StoreLocation load(byte[] saved, Path scratch) throws Exception;

    /** The format in which today's code creates a store. */
    int current(Path scratch) throws Exception {
        StoreLocation location = empty(scratch);
        new Party(location, scratch, Duration.ZERO).close();
        return formatOf(location);
    }

    String folder(String fixture) {
        return "formats/" + name().toLowerCase(Locale.ROOT) + "-" + fixture + "/";
    }

    /** The names of this store's fixtures. That with "utf16" has each body as UTF-16 bytes, as T-SQL sends an NVARCHAR. */
    List<String> fixtures(int current) {
        return Stream.concat(IntStream.rangeClosed(1, current).mapToObj(String::valueOf), Stream.of("1-utf16"))
                .toList();
    }

    static int formatOf(String fixture) {
        return Integer.parseInt(fixture.replaceFirst("-.*", ""));
    }

    /** Puts a fixture's shop into a store of its own. */
    public StoreLocation shop(String fixture, Path scratch) throws Exception {
        return load(read(fixture, shop), scratch);
    }

    StoreLocation bank(String fixture, Path scratch) throws Exception {
        return SQLITE.load(read(fixture, BANK), scratch);
    }

    byte[] read(String fixture, String file) throws IOException {
        InputStream packed = StoredFormat.class.getResourceAsStream("/" + folder(fixture) + file);
        assertThat(packed)
                .as("%s exists. FixtureMaker makes it", folder(fixture))
                .isNotNull();
        try (InputStream in = new GZIPInputStream(packed)) {
            return in.readAllBytes();
        }
    }
}
