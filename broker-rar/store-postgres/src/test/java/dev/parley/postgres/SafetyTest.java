package dev.parley.postgres;

import static dev.parley.testing.store.StoreSamples.adding;
import static dev.parley.testing.store.StoreSamples.branch;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.sql.CatalogProjection;
import dev.parley.engine.store.Alert;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoredCatalog;
import dev.parley.postgres.connection.ApplicationTransaction;
import dev.parley.postgres.connection.SafetyCheck;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class SafetyTest {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Schema schema = new Schema(PostgresServer.newSchemaName());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void everyKindOfCommitWaitsForTheStandbyAlthoughTheServerSaysLocalAndFsyncOffIsAnAlert() throws SQLException {
        try (PostgresServer primary = new PostgresServer("synchronous_commit = local", "fsync = off");
                PostgresServer standby = new PostgresServer()) {
            standby.follow(primary);
            try (PostgresStore store = Stores.own(primary, schema, null, threads);
                    Connection application = primary.connect()) {
                assertThat(store.alerts())
                        .singleElement()
                        .extracting(Alert::cause)
                        .asString()
                        .contains("fsync is off");
                store.begin().prepare(branch(1), adding(endpoint(), 1));
                application.setAutoCommit(false);
                store.join(transactionOn(application)).commit(adding(endpoint(), 1));
                standby.stop();

                List<Future<?>> commits = List.of(
                        threads.submit(() -> store.begin().commit(adding(endpoint(), 1))),
                        threads.submit(() -> store.begin().prepare(branch(2), adding(endpoint(), 1))),
                        threads.submit(() -> store.finishPrepared(branch(1), true)),
                        threads.submit(() ->
                                store.replaceCatalog(new StoredCatalog(1, "next"), () -> CatalogProjection.EMPTY)),
                        threads.submit(() -> {
                            application.commit();
                            return true;
                        }));

                await().atMost(PATIENCE)
                        .until(() -> commits.stream().anyMatch(Future::isDone)
                                || primary.query("SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
                                                .size()
                                        == commits.size());
                assertThat(commits).extracting(Future::isDone).containsOnly(false);
                standby.start();
                commits.forEach(commit -> assertThat(commit).succeedsWithin(PATIENCE));
            }
        }
    }

    @Test
    void aSoundServerOnThisHostRaisesNoAlert() {
        try (Store store = Stores.own(schema, threads)) {
            assertThat(store.alerts()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "//db/shop",
                "//db/shop?sslmode=disable",
                "//db/shop?sslmode=require&password=hunter2",
                "//db/shop?sslmode=verify-ca",
                "//localhost,db:5433/shop",
                "//db/shop?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory"
            })
    void aLinkToAnotherHostThatIsNotVerifiedIsAnAlert(String address) throws SQLException {
        Alert alert = SafetyCheck.unverifiedLink("jdbc:postgresql:" + address).orElseThrow();

        assertThat(alert.kind()).isEqualTo(Alert.Kind.STORE_UNSAFE);
        assertThat(alert.toString())
                .contains("certificate of db ", "sslmode=verify-full")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shop",
                "//localhost/shop",
                "//127.0.0.1:5432,[::1]:5433/shop",
                "//db/shop?sslmode=verify-full",
                "//db/shop?ssl=true",
                "//db/shop?gssEncMode=require"
            })
    void aLinkThatIsLocalOrVerifiedIsNone(String address) throws SQLException {
        assertThat(SafetyCheck.unverifiedLink("jdbc:postgresql:" + address)).isEmpty();
    }

    @Test
    void theManualsUrlsVerifyTheServer() throws IOException, SQLException {
        Pattern url = Pattern.compile("jdbc:postgresql://[^\\s`\"']+");
        int found = 0;
        try (Stream<Path> pages = Files.walk(Path.of("../../docs"))) {
            for (Path page :
                    pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                for (MatchResult match :
                        url.matcher(Files.readString(page)).results().toList()) {
                    assertThat(SafetyCheck.unverifiedLink(match.group()))
                            .as("%s in %s", match.group(), page)
                            .isEmpty();
                    found++;
                }
            }
        }
        assertThat(found).isPositive();
    }

    private static ApplicationTransaction transactionOn(Connection connection) {
        return new ApplicationTransaction() {
            @Override
            public <T> T use(Work<T> work) throws SQLException {
                return work.on(connection);
            }

            @Override
            public void setRollbackOnly() {
                throw new AssertionError("The transaction was to commit.");
            }
        };
    }
}
