package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.tsql.deploy.DefinitionScript;
import dev.parley.tsql.export.CatalogExport;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptError;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptClassifierTest {

    private static final String EVERYTHING = """
            CREATE XML SCHEMA COLLECTION [s].[x] AS N'<schema xmlns="http://www.w3.org/2001/XMLSchema"><!-- it''s
            GO
            --></schema>';
            CREATE MESSAGE TYPE [a]]b] VALIDATION = VALID_XML WITH SCHEMA COLLECTION [s].[x];
            CREATE CONTRACT [c] (
                [DEFAULT] SENT BY TARGET,
                [a]]b] SENT BY INITIATOR);
            CREATE QUEUE [dbo].[plain];
            CREATE QUEUE [dbo].[q] WITH STATUS = OFF, RETENTION = ON, ACTIVATION (STATUS = OFF, PROCEDURE_NAME = [dbo].[p], \
            MAX_QUEUE_READERS = 2, EXECUTE AS 'u'), POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 3, BACKOFF = 10, MAX_BACKOFF = 99);
            CREATE SERVICE [s] ON QUEUE [dbo].[q] ([DEFAULT], [c]);
            CREATE BROKER PRIORITY [p] FOR CONVERSATION SET (CONTRACT_NAME = [c], LOCAL_SERVICE_NAME = ANY, REMOTE_SERVICE_NAME = N'far', PRIORITY_LEVEL = 8);
            CREATE EVENT NOTIFICATION [n] ON QUEUE [dbo].[q] WITH FAN_IN FOR BROKER_QUEUE_DISABLED, QUEUE_ACTIVATION TO SERVICE N's', 'current database';
            ALTER DATABASE CURRENT SET HONOR_BROKER_PRIORITY ON;
            ALTER DATABASE CURRENT SET DISABLE_BROKER;
            """;

    private Definitions definitions = Definitions.BUILT_IN;

    @Test
    void anExportIsTheScriptOfItsCatalog() {
        assertThat(apply(EVERYTHING)).isEqualTo(EVERYTHING);
    }

    @Test
    void anExportKeepsANameThatLooksLikeAVariable() {
        String exported = apply(":setvar d $\nCREATE QUEUE [$(d)(x)]");
        definitions = Definitions.BUILT_IN;

        apply(exported);

        assertThat(definitions.queues())
                .extracting(queue -> queue.name().name())
                .contains("$(x)");
    }

    @Test
    void aNewVersionAltersPrioritiesNotificationsAndPoisonHandling() {
        apply(EVERYTHING);
        CatalogExport before = new CatalogExport(definitions, 0);
        String changed = EVERYTHING
                .replace("= 8", "= 3")
                .replace("CONTRACT_NAME = [c]", "CONTRACT_NAME = ANY")
                .replace(" WITH FAN_IN", "")
                .replace(", BACKOFF = 10", "");

        assertThat(apply(changed)).isEqualTo(changed);
        assertThat(new CatalogExport(definitions, 0).changesSince(before))
                .map(change -> change.lines().findFirst().orElseThrow())
                .containsExactly(
                        "Alter queue [dbo].[q]",
                        "Alter broker priority [p]",
                        "Alter event notification [n] ON QUEUE [dbo].[q]");
    }

    @Test
    void altersCountAfterTheirCreateButTakeNothingAway() {
        assertThat(apply("""
                ALTER SERVICE s ON QUEUE b (ADD CONTRACT c, DROP CONTRACT [DEFAULT])
                ALTER MESSAGE TYPE t VALIDATION = EMPTY
                CREATE SERVICE s ON QUEUE a ([DEFAULT])
                CREATE CONTRACT c (t SENT BY ANY) CREATE MESSAGE TYPE t CREATE QUEUE a CREATE QUEUE b""")).contains("[t] VALIDATION = EMPTY;", "[s] ON QUEUE [dbo].[b] ([DEFAULT], [c]);");
    }

    @Test
    void aSetUpScriptGivesItsDefinitionsAndNothingElse() {
        String script = """
                ALTER DATABASE Shop SET NEW_BROKER
                IF EXISTS (SELECT * FROM sys.service_queues WHERE name = 'q') BEGIN
                    ALTER QUEUE q WITH STATUS = OFF
                    DROP QUEUE q
                END
                IF OBJECT_ID('q') IS NULL BEGIN TRY CREATE QUEUE q WITH ACTIVATION (PROCEDURE_NAME = Work) END TRY
                BEGIN CATCH CREATE QUEUE Caught END CATCH
                IF 'test' = 'prod' CREATE QUEUE Prod
                SELECT a, RANK() OVER (ORDER BY b) FROM t PIVOT (MAX(c) FOR d IN (e)) p
                INSERT INTO t (a) SELECT 1 UPDATE t SET a = 2
                EXEC Send 1
                RECEIVE * FROM q
                GO
                CREATE TRIGGER Sender ON t AFTER INSERT AS CREATE QUEUE Inside
                """;

        assertThat(apply(script))
                .isEqualTo("CREATE QUEUE [dbo].[q] WITH ACTIVATION (PROCEDURE_NAME = [dbo].[Work]);\n");
        assertThat(definitions.options()).isEqualTo(DatabaseOptions.DEFAULT);
        DefinitionScript read = Scripts.parse("s.sql", script);
        assertThat(read.passedOver())
                .map(notice -> notice.at().line())
                .containsExactly(1, 3, 4, 7, 9, 10, 10, 11, 12, 14);
        assertThat(read.toPort())
                .map(Notice::text)
                .satisfiesExactly(
                        text -> assertThat(text).startsWith("EXEC Send was not run."),
                        text -> assertThat(text).startsWith("Trigger Sender is not loaded."),
                        text -> assertThat(text).startsWith("Activation procedure [dbo].[Work] of queue [dbo].[q]"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE QUEU q",
                "USE Shop CRATE QUEUE q",
                "PRINT 1 CRATE QUEUE q",
                "SET NOCOUNT ON\nCRATE QUEUE q",
                "CREATE TABLE t (a INT CREATE QUEUE q"
            })
    void aMisspeltDefinitionIsNeverPassedOver(String script) {
        assertThatThrownBy(() -> apply(script))
                .isInstanceOfSatisfying(
                        ScriptError.class, e -> assertThat(e.errorNumber()).isEqualTo(102));
    }

    @Test
    void aConstantConditionThatFailsSaysWhere() {
        assertThatThrownBy(() -> apply("IF 'yes' CREATE QUEUE q")).hasMessageStartingWith("s.sql:1:1: The text 'yes'");
    }

    private String apply(String script) {
        definitions = Scripts.apply(List.of(Scripts.parse("s.sql", script)), definitions);
        return new CatalogExport(definitions, 0).script();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        true  | CREATE TRIGGER t ON a AFTER INSERT AS begin dialog @h FROM SERVICE s TO SERVICE 's'
        true  | CREATE OR ALTER PROC p @h UNIQUEIDENTIFIER AS SEND /* it */ ON CONVERSATION @h
        true  | CREATE TRIGGER t ON a AFTER INSERT AS EXEC dbo.Announce
        true  | EXEC dbo.sp_executesql @statement = N'CREATE TRIGGER t ON a AFTER INSERT AS SEND ON CONVERSATION @h'
        false | CREATE TRIGGER t ON a WITH EXECUTE AS OWNER AFTER INSERT AS PRINT 1 -- SEND ON CONVERSATION
        false | CREATE PROC p AS RECEIVE @h = conversation_handle FROM q; SEND ON CONVERSATION @h
        false | EXEC ('CREATE QUEUE q')""")
    void codeThatSendsIsPointedAtTheGuideToSendingFromSql(boolean pointed, String script) {
        assertThat(Scripts.parse("s.sql", script).toPort())
                .map(notice -> notice.text().contains("Sending from SQL"))
                .containsExactly(pointed);
    }
}
