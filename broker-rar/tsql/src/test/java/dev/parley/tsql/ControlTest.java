package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.engine.security.Caller;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.syntax.ScriptError;
import org.junit.jupiter.api.Test;

class ControlTest extends TestSession {

    @Test
    void loopsAndBranchesNeedNoSemicolons() {
        assertThat(run("""
                declare @i int = 0
                while @i < 9 begin
                    set @i = @i + 1
                    declare @kept int
                    if @i = 2 continue; else if @i > 3 break
                    else set @kept = isnull(@kept, 0) + @i
                    print @kept
                end
                return
                print 'not reached'
                go
                print 'again'
                GO 2 -- twice""")).containsExactly("1", "4", "again", "again");
    }

    @Test
    void aCatchBlockSeesItsErrorAndCanThrowItOn() {
        ScriptError error = fails(50001, """
                BEGIN TRY
                    THROW 50001, 'No stock', 7
                END TRY
                BEGIN CATCH
                    BEGIN TRY RAISERROR('%s of %d', 11, 2, 'one', 3) END TRY
                    BEGIN CATCH SELECT @@ERROR, ERROR_MESSAGE(), ERROR_SEVERITY() END CATCH
                    SELECT ERROR_NUMBER(), ERROR_MESSAGE(), ERROR_STATE(), ERROR_LINE()
                    RAISERROR('a remark', 10, 1) WITH NOWAIT
                    ;THROW
                END CATCH
                PRINT 'not reached'""");

        assertThat(shown()).containsExactly("50000|one of 3|11", "50001|No stock|7|2", "a remark");
        assertThat(error).hasMessage("s.sql:2:5: No stock");
        assertThat(run("SELECT ERROR_NUMBER()")).containsExactly("NULL");
    }

    @Test
    void aBatchWithAMistakeDoesNotStartButEarlierOnesHaveRun() {
        assertThat(fails(102, "PRINT 1\nGO\nPRINT 2\nSELECT FROM").at().line()).isEqualTo(4);
        assertThat(shown()).containsExactly("1");

        fails(137, "DECLARE @i INT\nGO\nPRINT 2 PRINT @i");
        assertThat(shown()).isEmpty();
        fails(134, "DECLARE @i INT, @I INT");
        fails(135, "BREAK");
        fails(102, "BEGIN PRINT 1");
    }

    @Test
    void goEndsABatchOnlyOutsideStringsAndComments() {
        assertThat(run("DECLARE @s VARCHAR(9) = 'a\nGO\n' /* it's\nGO\n*/ -- $(unset) '\nPRINT LEN(@s)"))
                .containsExactly("5");
    }

    @Test
    void scriptVariablesComeFromSetvarAndSystemPropertiesAndTheEnvironment() {
        assertThat(run(":setvar Two \"a \"\"b\"\"\"\n:on error exit\nSELECT '$(two)', '$(java.version)', '$(PATH)'"))
                .containsExactly("a \"b\"|" + System.getProperty("java.version") + "|" + System.getenv("PATH"));
        assertThat(fails(BrokerException.CONFIGURATION, "PRINT 1\nPRINT '$(NoSuchVariable)'"))
                .hasMessageStartingWith("s.sql:2:8: The variable $(NoSuchVariable) is not set.");
    }

    @Test
    void transactionsNestByCount() {
        assertThat(run("""
                BEGIN TRAN outermost BEGIN TRANSACTION
                SELECT @@TRANCOUNT, XACT_STATE()
                COMMIT
                GO
                PRINT @@TRANCOUNT
                BEGIN TRAN ROLLBACK TRAN outermost
                SELECT @@TRANCOUNT, XACT_STATE()""")).containsExactly("2|1", "1", "0|0");
        fails(3902, "COMMIT");
        fails(3903, "ROLLBACK");
        fails(628, "SAVE TRAN s");
        fails(6401, "BEGIN TRAN ROLLBACK TRAN nowhere");
    }

    @Test
    void xactAbortDoomsTheTransactionOfACaughtError() {
        fails(3930, """
                SET XACT_ABORT ON BEGIN TRAN
                BEGIN TRY PRINT 1 / 0 END TRY BEGIN CATCH PRINT XACT_STATE() END CATCH
                COMMIT""");

        assertThat(shown()).containsExactly("-1");
        assertThat(run("PRINT @@TRANCOUNT")).containsExactly("0");
    }

    @Test
    void definitionsCommitOrRollBackAsAWhole() {
        run("BEGIN TRAN CREATE QUEUE a SAVE TRAN s CREATE QUEUE b ROLLBACK TRAN s CREATE QUEUE c");
        assertThat(run("SELECT name FROM sys.objects WHERE is_ms_shipped = 0 SELECT COUNT(*) FROM c"))
                .containsExactly("a", "c", "0");
        assertThat(engine.catalogs().current().version()).isZero();

        run("COMMIT BEGIN TRAN DROP QUEUE a CREATE QUEUE d ROLLBACK");

        assertThat(run("SELECT name FROM sys.objects WHERE is_ms_shipped = 0")).containsExactly("a", "c");
    }

    @Test
    void aTransactionHoldsDefinitionsOrConversationStatements() {
        run(SERVICES);

        fails(BrokerException.TRANSACTION_STATE, "BEGIN TRAN CREATE QUEUE q " + DIALOG);
        fails(BrokerException.TRANSACTION_STATE, "ROLLBACK BEGIN TRAN " + DIALOG + "CREATE QUEUE q");
    }

    @Test
    void anApplicationsStatementsMayBeGuardedAndTakeEffectAllOrNone() {
        String guarded = "IF OBJECT_ID('q') IS NULL CREATE QUEUE q\nGO\n";
        ScriptSession.define(ScriptBroker.of(engine), Caller.OWNER, this, this, "statements", guarded + guarded);

        assertThatThrownBy(() -> ScriptSession.define(
                        ScriptBroker.of(engine),
                        Caller.OWNER,
                        this,
                        this,
                        "statements",
                        "DROP QUEUE q\nGO\nRECEIVE * FROM q"))
                .hasMessageStartingWith("statements:3:1: A conversation statement is not supported here");
        assertThat(run("SELECT COUNT(*) FROM q")).containsExactly("0");
    }
}
