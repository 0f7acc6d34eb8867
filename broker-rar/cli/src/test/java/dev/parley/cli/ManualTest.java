package dev.parley.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.DialogListener;
import dev.parley.MessageKind;
import dev.parley.runtime.Parley;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.SQLiteDataSource;

class ManualTest {

    private static final String IMPORTS = """
            import dev.parley.*; import jakarta.annotation.Resource; import jakarta.ejb.*; import java.sql.*;
            import javax.sql.DataSource; import org.jboss.ejb3.annotation.ResourceAdapter;
            """;

    private static final String ORDERS =
            "public class Orders { BrokerConnectionFactory broker; public void place(long id) { %s } }";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"table", "json"})
    void theCommandLinesExampleGivesWhatThePageShows(String format) throws IOException {
        assertThat(CommandResult.of(script("reference/cli.md"), "run", "--store", directory, "--format", format, "-")
                        .result()
                        .strip())
                .isEqualTo(blocks("reference/cli.md", format).get(0).strip());
    }

    @Test
    void theScriptsParkAndSkipAMessage() throws IOException {
        assertThat(CommandResult.of(
                                script("reference/scripts.md"), "run", "--store", directory, "--format", "json", "-")
                        .result()
                        .lines())
                .containsExactly("[{\"sku\":\"A7\"}]", "[{\"body\":\"<Order sku=\\\"A7\\\"/>\"}]");
    }

    @Test
    void theTriggersJavaPortReachesThePortedProcedure() throws Exception {
        Path store = directory.resolve("store");
        assertThat(CommandResult.of(script("guides/migrating.md"), "apply", "--store", store, "-")
                        .result())
                .containsSubsequence(
                        "To port by hand:",
                        "Procedure dbo.Ship",
                        "Trigger OrderPlaced",
                        "[dbo].[Ship] of queue [dbo].[WarehouseQueue]");
        SQLiteDataSource database = new SQLiteDataSource();
        database.setUrl("jdbc:sqlite:" + directory.resolve("shop.db"));

        try (URLClassLoader beans = compile(blocks("guides/migrating.md", "java"));
                Parley broker = Parley.open(store);
                Connection connection = database.getConnection()) {
            connection.createStatement().executeUpdate("CREATE TABLE shipments (request)");
            Object orders = inject(beans.loadClass("Orders"), database, broker);
            orders.getClass().getMethod("place", long.class).invoke(orders, 7L);
            broker.listen("WarehouseQueue", (DialogListener) inject(beans.loadClass("Ship"), database, broker));

            await().until(() -> broker.views().queue("ShopQueue").stream()
                    .anyMatch(message -> message.kind() == MessageKind.END_DIALOG));
            try (ResultSet shipped = connection.createStatement().executeQuery("SELECT request FROM shipments")) {
                assertThat(shipped.next()).isTrue();
                assertThat(shipped.getString(1)).isEqualTo("<Order id=\"7\"/>");
            }
        }
    }

    @Test
    void theArquillianRecipeHasTheVersionsThatTheBuildTestsWith() throws IOException {
        List<String> versions = Pattern.compile("version>\\d[^<]*<")
                .matcher(blocks("guides/arquillian.md", "xml").get(0))
                .results()
                .map(MatchResult::group)
                .toList();

        assertThat(Files.readString(Path.of("../../pom.xml")) + Files.readString(Path.of("../../src-it/pom.xml")))
                .contains(versions);
    }

    private URLClassLoader compile(List<String> beans) throws IOException {
        Path ship = Files.writeString(directory.resolve("Ship.java"), IMPORTS + beans.get(0));
        Path orders = Files.writeString(directory.resolve("Orders.java"), IMPORTS + ORDERS.formatted(beans.get(2)));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        errors,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ship.toString(),
                        orders.toString());
        assertThat(status).as(errors.toString(UTF_8)).isZero();
        return new URLClassLoader(
                new URL[] {directory.toUri().toURL()}, getClass().getClassLoader());
    }

    private static Object inject(Class<?> type, SQLiteDataSource database, Parley broker)
            throws ReflectiveOperationException {
        Object bean = type.getConstructor().newInstance();
        for (Field field : type.getDeclaredFields()) {
            field.setAccessible(true);
            field.set(bean, field.getType().isInstance(broker) ? broker : database);
        }
        return bean;
    }

    /** The page's T-SQL. */
    private static String script(String page) throws IOException {
        return String.join(
                "GO\n",
                blocks(page, "sql").stream()
                        .filter(block -> !block.contains("plpgsql"))
                        .toList());
    }

    static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../../docs", page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
