package dev.parley.tsql;

import static dev.parley.BrokerException.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.catalog.name.ExecuteAs;
import dev.parley.engine.catalog.name.QualifiedName;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecuteAsTest extends TestSession {
    private static final String AS_ANN = "EXECUTE AS USER = 'ann';";

    @BeforeEach
    void define() {
        run(SERVICES + "CREATE USER ann WITHOUT LOGIN; CREATE USER [o'bob] WITHOUT LOGIN; CREATE QUEUE Spare;");
    }

    @Test
    void usersNestAndLastFromBatchToBatch() {
        assertThat(run("""
                GRANT IMPERSONATE ON USER::[o'bob] TO ann;
                EXECUTE AS USER = 'ANN'
                GO
                DECLARE @next SYSNAME = 'o''bob'
                PRINT USER_NAME() EXEC AS USER = @next PRINT CURRENT_USER
                REVERT PRINT USER_NAME() REVERT REVERT PRINT USER_NAME()""")).containsExactly("ann", "o'bob", "ann", "dbo");
        fails(15517, "EXECUTE AS USER = 'nobody'");
        fails(40100, "EXECUTE AS LOGIN = 'ann'");
        fails(15196, "EXECUTE AS USER = 'ann' WITH NO REVERT; REVERT");
    }

    @Test
    void aScriptOfDefinitionsCannotChangeItsUser() {
        assertThatThrownBy(() -> Scripts.parse("s.sql", AS_ANN)).hasMessageContaining("applied as the owner");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            RECEIVE * FROM Orders                                      | RECEIVE ON OBJECT::[dbo].[Orders]
            SELECT * FROM Orders                                       | SELECT ON OBJECT::[dbo].[Orders]
            SELECT * FROM sys.dm_broker_activated_tasks                | CONTROL
            EXECUTE AS USER = 'dbo'; REVERT                            | IMPERSONATE ON USER::[dbo]
            ALTER QUEUE Orders WITH STATUS = OFF                       | ALTER ON OBJECT::[dbo].[Orders]
            ALTER QUEUE Orders WITH ACTIVATION (EXECUTE AS 'o''bob')   | ALTER ON OBJECT::[dbo].[Orders], IMPERSONATE ON USER::[o'bob]
            ALTER QUEUE Orders WITH ACTIVATION (EXECUTE AS OWNER)      | ALTER ON OBJECT::[dbo].[Orders], IMPERSONATE ON USER::[dbo]
            ALTER SERVICE Server ON QUEUE Spare                        | ALTER ON SERVICE::[Server], REFERENCES ON OBJECT::[dbo].[Spare]
            CREATE SERVICE Mine ON QUEUE Orders ([DEFAULT])            | ALTER, REFERENCES ON OBJECT::[dbo].[Orders]
            DROP SERVICE Server                                        | ALTER ON SERVICE::[Server]
            CREATE BROKER PRIORITY p FOR CONVERSATION                  | ALTER
            ALTER DATABASE CURRENT SET ERROR_BROKER_CONVERSATIONS      | ALTER
            ALTER DATABASE CURRENT SET DISABLE_BROKER                  | ALTER
            GRANT RECEIVE ON Orders TO ann                             | CONTROL ON OBJECT::[dbo].[Orders]
            GRANT CONTROL TO ann                                       | CONTROL
            ALTER AUTHORIZATION ON SERVICE::Server TO ann              | CONTROL
            CREATE USER eve WITHOUT LOGIN                              | CONTROL
            DROP USER [o'bob]                                          | CONTROL
            """)
    void aStatementRunsOnceTheGrantsThatItsRefusalsGiveHaveBeenMade(String statement, String needs) {
        for (String permission : needs.split(", ", -1)) {
            long version = engine.catalogs().current().version();
            Matcher grant = Pattern.compile("Run (GRANT .*), and")
                    .matcher(fails(PERMISSION_DENIED, AS_ANN + statement).getMessage());
            assertThat(grant.find()).isTrue();
            assertThat(grant.group(1)).isEqualTo("GRANT " + permission + " TO [ann]");
            assertThat(engine.catalogs().current().version()).isEqualTo(version);
            run("REVERT; " + grant.group(1));
        }
        assertThat(run(AS_ANN + statement + "; PRINT USER_NAME()")).containsExactly("ann");
    }

    @Test
    void keysAreForAdministrators(@TempDir Path directory) {
        Path copy = directory.resolve("copy.cer");
        run(AS_ANN);
        fails(PERMISSION_DENIED, "BACKUP CERTIFICATE c TO FILE = '" + copy + "'");
        fails(PERMISSION_DENIED, "OPEN MASTER KEY DECRYPTION BY PASSWORD = 'guess'");
        fails(PERMISSION_DENIED, "ALTER MASTER KEY REGENERATE WITH ENCRYPTION BY PASSWORD = 'mine'");
        fails(PERMISSION_DENIED, "CLOSE MASTER KEY");
    }

    @Test
    void aRepairIsForAdministrators() {
        String repair = "DECLARE @id UNIQUEIDENTIFIER = NEWID(); DROP SKIPPED MESSAGE @id";
        fails(PERMISSION_DENIED, AS_ANN + repair);
        run("REVERT; GRANT CONTROL TO ann");
        fails(15151, AS_ANN + repair);
    }

    @Test
    void selfIsWhoeverAltersTheQueueAndTheClauseCannotBeDroppedToBecomeTheOwner() {
        run("GRANT ALTER ON Orders TO ann;" + AS_ANN + "ALTER QUEUE Orders WITH ACTIVATION (EXECUTE AS SELF)");
        assertThat(engine.catalogs()
                        .current()
                        .queue(QualifiedName.parse("Orders"))
                        .activation()
                        .executeAs())
                .isEqualTo(new ExecuteAs.User("ann"));
        assertThat(fails(PERMISSION_DENIED, "ALTER QUEUE Orders WITH ACTIVATION (DROP)"))
                .hasMessageContaining("IMPERSONATE ON USER::[dbo]");
    }

    @Test
    void viewsShowOnlyTheDialogsOfQueuesThatTheUserMayRead() {
        send("hello");
        run(
                "DECLARE @h UNIQUEIDENTIFIER; BEGIN DIALOG @h FROM SERVICE Client TO SERVICE 'Nowhere'; SEND ON CONVERSATION @h");
        String counts = """
                SELECT COUNT(*) FROM sys.conversation_endpoints SELECT COUNT(*) FROM sys.conversation_groups
                SELECT COUNT(*) FROM sys.transmission_queue REVERT""";

        assertThat(run(AS_ANN + counts)).containsExactly("0", "0", "0");
        assertThat(run("GRANT RECEIVE ON Orders TO ann;" + AS_ANN + counts)).containsExactly("1", "1", "0");
        assertThat(run("GRANT SELECT ON Web TO ann;" + AS_ANN + counts)).containsExactly("3", "3", "1");
    }
}
