package dev.parley.admin.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.admin.command.Commands;
import dev.parley.admin.metrics.Health;
import dev.parley.admin.metrics.Metrics;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.store.BranchId;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.fixture.PostgresDump;
import dev.parley.testing.fixture.StoredFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The manual's commands, on stores of the first release. */
@Timeout(120)
class MigrateCommandTest {

    private record Outcome(int status, String text) {}

    @TempDir
    Path scratch;

    private String dryRun;
    private String migrate;
    private String printSql;

    @BeforeEach
    void readTheManual() throws IOException {
        List<String> commands = Files.readAllLines(Path.of("../../docs/operations/upgrading.md")).stream()
                .filter(line -> line.startsWith("java -jar parley-cli.jar "))
                .map(line -> line.replaceAll("^java -jar parley-cli.jar | > .*", ""))
                .toList();
        assertThat(commands).hasSize(3);
        dryRun = commands.get(0);
        migrate = commands.get(1);
        printSql = commands.get(2);
    }

    @Test
    void aDryRunListsTheStepsThatMigrateThenTakesOnce() throws Exception {
        StoreLocation store = StoredFormat.SQLITE.shop("1", scratch);
        Path file = Path.of(store.identity(), "parley.db");
        byte[] before = Files.readAllBytes(file);

        assertThat(succeed(dryRun, store))
                .contains("has format 1", "Format 2: Give plain messages", "Convert the envelopes");
        assertThat(file).hasBinaryContent(before);

        assertThat(succeed(migrate, store)).contains("Migrating", "is up to date");
        assertThat(succeed(migrate, store)).contains("is up to date").doesNotContain("Migrating");
        assertThat(succeed(dryRun, store)).contains("is up to date");
    }

    @Test
    void everyCommandNamesThePreparedTransactionThatPostgresWaitsFor() throws Exception {
        StoreLocation store = StoredFormat.POSTGRES.shop("1", scratch);

        assertThat(succeed(dryRun, store)).contains("It would wait for prepared transaction 'parley.");
        assertThat(fail(migrate, store)).contains("Nothing was changed", "waits for prepared transaction 'parley.");
        assertThat(fail("diagnose --store data", store))
                .contains("MIGRATION_WAITING", "waits for prepared transaction 'parley.");

        try (PostgresDump database = new PostgresDump(store)) {
            database.rollBackBranch();
        }
        assertThat(succeed(migrate, store)).contains("Format 2", "Install the functions", "is up to date");
    }

    @Test
    void anOperatorForcesTheBranchThatDiagnoseNamesAndTheStoreIsThenMigrated() throws Exception {
        StoreLocation store = StoredFormat.POSTGRES.shop("1", scratch);
        String prepared = new BranchId(7, "0a0b", "01").toString();
        String forced = new BranchId(7, "0c0d", "01").toString();

        assertThat(fail("diagnose", store)).contains("BRANCH_IN_DOUBT", prepared, "BRANCH_FORCED", forced);
        assertThat(succeed("forget-branch " + forced, store)).contains("is forgotten");
        assertThat(fail("force-branch --commit " + forced, store)).contains("No branch " + forced + " is prepared");
        assertThat(succeed("force-branch --commit " + prepared, store)).contains("is committed");

        assertThat(succeed(migrate, store)).contains("is up to date");
        assertThat(type("diagnose", store).text())
                .contains("BRANCH_FORCED", prepared)
                .doesNotContain(forced, "MIGRATION_WAITING", "BRANCH_IN_DOUBT");
    }

    @Test
    void healthIsDegradedWhileTheMigrationWaits() throws Exception {
        Settings usual = Settings.resolve(Map.of(), scratch);
        StoreLocation store = StoredFormat.POSTGRES.shop("1", scratch);
        Settings settings = new Settings(store, usual.limits(), usual.keyFile());
        ExecutorService threads = Executors.newCachedThreadPool();
        try (PostgresDump database = new PostgresDump(store);
                RetryingStart<Broker> broker = Brokers.open(settings, () -> threads, InstantSource.system())) {
            Health health = new Metrics(
                            broker.await(RetryingStart.DEFAULT_WAIT).engine().inspector())
                    .health();
            database.rollBackBranch();

            assertThat(health.status()).isEqualTo(Health.Status.DEGRADED);
            assertThat(health.reasons()).singleElement().asString().contains("waits for prepared transaction");
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void thePrintedSqlLeavesOnlyTheRowsToConvert() throws Exception {
        StoreLocation store = StoredFormat.POSTGRES.shop("1", scratch);
        try (PostgresDump database = new PostgresDump(store)) {
            database.rollBackBranch();

            database.execute(succeed(printSql, store));
        }

        assertThat(succeed(dryRun, store)).contains("Convert the envelopes").doesNotContain("Format 2:", "Install");
        assertThat(succeed(printSql, store)).contains("are up to date").doesNotContain("BEGIN");
    }

    @Test
    void aPlaceThatHasNoStoreIsRefusedAndGetsNone() throws Exception {
        StoreLocation mistyped = new StoreLocation.Directory(scratch.resolve("mistyped"));
        assertThat(fail(migrate, mistyped)).contains("There is no store in", "mistyped");
        assertThat(scratch.resolve("mistyped")).doesNotExist();

        StoreLocation store = StoredFormat.POSTGRES.shop("1", scratch);
        assertThat(fail(migrate + " --schema mistyped", store)).contains("mistyped", "holds no broker");
        try (PostgresDump database = new PostgresDump(store)) {
            assertThat(database.column("SELECT nspname FROM pg_namespace")).doesNotContain("mistyped");
            database.rollBackBranch();
        }
        assertThat(fail(migrate + " --sql", StoredFormat.SQLITE.shop("1", scratch)))
                .contains("--sql is for PostgreSQL");
    }

    private static String succeed(String command, StoreLocation store) {
        return expect(0, type(command, store));
    }

    private static String fail(String command, StoreLocation store) {
        return expect(1, type(command, store));
    }

    private static String expect(int status, Outcome outcome) {
        assertThat(outcome.status()).as(outcome.text()).isEqualTo(status);
        return outcome.text();
    }

    private static Outcome type(String command, StoreLocation store) {
        List<String> options = store instanceof StoreLocation.Url url
                ? List.of("--store", url.login().url(), "--user", PostgresServer.USER)
                : List.of("--store", store.identity());
        String[] words = command.replaceAll(" --(store|user) \\S+", "").split(" ", -1);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = Commands.execute(
                new Terminal(InputStream.nullInputStream(), output, output, false),
                Stream.concat(Stream.of(words), options.stream()).toArray(String[]::new));
        return new Outcome(status, output.toString(UTF_8));
    }
}
