package dev.parley.broker.sql;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.ReceivedMessage;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.ManualExamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the code of the guide to sending from SQL. */
class SqlGuideTest extends SqlTest {

    private static final String GUIDE = "guides/sql.md";

    @Test
    void theTriggerSendsAsARoleWithTheGuidesGrants() throws IOException {
        String role = PostgresServer.newSchemaName();
        List<String> blocks = ManualExamples.blocks(GUIDE, "sql").stream()
                .map(block -> block.replace("SCHEMA parley", "SCHEMA " + cluster.schema.name())
                        .replace(" web", " " + role))
                .toList();
        assertThat(blocks).hasSize(4);
        execute(blocks.get(0) + blocks.get(3));
        sql.run("CREATE ROLE %1$s; CREATE SCHEMA AUTHORIZATION %1$s;".formatted(role) + blocks.get(2));
        SqlClient web = client();
        web.run("SET ROLE " + role + ";" + blocks.get(1));

        String handle = web.value("INSERT INTO orders VALUES (7, 'north') RETURNING dialog");

        ReceivedMessage audited = next("AuditQueue");
        assertThat(audited.text()).contains("\"id\": 7");
        assertThat(audited.headers()).containsOnly(entry("JMSXGroupID", "north"));
        ReceivedMessage ship = next("WarehouseQueue");
        assertThat(ship.text()).isEqualTo("7");
        assertThat(ship.headers()).containsOnly(entry("express", true));
        ship.dialog().end();
        assertThat(next("ShopQueue").dialog().handle()).hasToString(handle);
        assertThat(web.refusal("SELECT parley.post('audit', '')"))
                .isEqualTo(ManualExamples.blocks(GUIDE, "text").get(0).strip());
    }

    @Test
    void theTableGivesEachFunctionsArguments() throws IOException {
        String guide = Files.readString(Path.of("../../docs", GUIDE));

        assertThat(sql.run("""
                        SELECT DISTINCT format('| `%s` | `%s` |', proname, array_to_string(proargnames[:pronargs - 1], '`, `'))
                        FROM pg_proc WHERE prosecdef AND pronamespace = ?::regnamespace""", cluster.schema.name()))
                .hasSize(4)
                .isSubsetOf(guide.replaceAll(" => [^`]*", "").lines().toList());
    }
}
