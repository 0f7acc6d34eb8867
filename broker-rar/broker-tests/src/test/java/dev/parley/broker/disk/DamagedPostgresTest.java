package dev.parley.broker.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.runtime.Parley;
import dev.parley.testing.PostgresServer;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A schema that has lost something is refused by name, with the remedy, and nothing in it is made anew. */
@Timeout(120)
class DamagedPostgresTest {

    private final PostgresServer server = PostgresServer.common();
    private final String schema = PostgresServer.newSchemaName();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DROP TABLE parley.message CASCADE                 | is damaged: it lacks the table message
            DROP TABLE parley.broker CASCADE                  | is damaged: it lacks the table broker
            DROP INDEX parley.message_by_rank                 | is damaged: it lacks the index message_by_rank
            DROP SEQUENCE parley.arrival                      | is damaged: it lacks the sequence arrival
            DROP FUNCTION parley.put_messages#                | is damaged: it lacks the function put_messages
            DROP FUNCTION parley.remove_endpoints#            | is damaged: it lacks the function remove_endpoints
            DELETE FROM parley.broker                         | is damaged: its broker table is empty
            UPDATE parley.broker SET catalog_version = 1      | catalog is damaged""")
    void damageIsRefused(String damage, String words) {
        server.execute(
                Parley.postgresDdl(schema) + damage.replace("parley", schema).replace("#", suffix()));
        List<String> before = objects();

        assertThatThrownBy(() -> open().close())
                .isInstanceOf(BrokerException.class)
                .hasMessageContainingAll(words, "Restore", "backup");

        assertThat(objects()).isEqualTo(before);
    }

    @Test
    void objectsOfOthersWithOurNamesAreNoSignOfDamage() {
        server.execute("""
                CREATE SCHEMA parley;
                CREATE TABLE parley.messages (id int);
                CREATE FUNCTION parley.charge(cents int) RETURNS int LANGUAGE sql AS 'SELECT 1'""".replace("parley", schema));
        open().close();
        server.execute("DROP FUNCTION " + schema + ".messages" + suffix());

        assertThatThrownBy(() -> open().close()).hasMessageContaining("it lacks the function messages");
    }

    @Test
    void aTableThatIsInTheWayIsNamed() {
        server.execute("CREATE SCHEMA parley; CREATE TABLE parley.node (id int)".replace("parley", schema));
        List<String> before = objects();

        assertThatThrownBy(() -> open().close())
                .hasFieldOrPropertyWithValue("errorNumber", BrokerException.CONFIGURATION)
                .hasMessageContainingAll("table node is taken", "parley.schema");

        assertThat(objects()).isEqualTo(before);
    }

    @Test
    void damageThatIsMetLaterSaysWhy() {
        try (Parley broker = open()) {
            broker.execute("CREATE QUEUE Q; CREATE SERVICE S ON QUEUE Q ([DEFAULT])");
            server.execute("DROP FUNCTION " + schema + ".put_messages" + suffix());

            assertThatThrownBy(() -> broker.createSession()
                            .dialog()
                            .from("S")
                            .to("S")
                            .begin()
                            .send("DEFAULT", "lost?"))
                    .hasFieldOrPropertyWithValue("errorNumber", BrokerException.STORE_FAILED)
                    .hasMessageContainingAll(schema, "put_messages", "damaged", "backup");
        }
    }

    /** The suffix of each function's installed name. */
    private String suffix() {
        return Pattern.compile("put_messages(\\w+)")
                .matcher(Parley.postgresDdl(schema))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private Parley open() {
        return Parley.open(Map.of("store", server.url(), "user", PostgresServer.USER, "schema", schema));
    }

    private List<String> objects() {
        return server.query("""
                SELECT oid FROM pg_class WHERE relnamespace = '%1$s'::regnamespace
                UNION SELECT oid FROM pg_proc WHERE pronamespace = '%1$s'::regnamespace ORDER BY 1""".formatted(schema));
    }
}
