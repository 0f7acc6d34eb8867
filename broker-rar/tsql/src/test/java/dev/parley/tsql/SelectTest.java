package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.request.Selection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SelectTest extends TestSession {

    private static final String TABLES = """
            DECLARE @t TABLE (id INT IDENTITY(1, 1) PRIMARY KEY, kind VARCHAR(5) NOT NULL, n INT DEFAULT 7)
            DECLARE @k TABLE (kind VARCHAR(5), title NVARCHAR(9))
            INSERT INTO @t VALUES ('a', 10), ('A', 20), ('b', NULL)
            INSERT @k (title, kind) SELECT 'Apple', 'a' UNION ALL SELECT 'Cherry', 'c'
            """;

    @Test
    void rowsAreFilteredSortedAndCut() {
        assertThat(select("SELECT TOP (2) id, n AS m FROM @t WHERE id > 0 ORDER BY m DESC"))
                .containsExactly("2|20", "1|10");
        assertThat(select("SELECT id FROM @t ORDER BY n")).containsExactly("3", "1", "2");
        assertThat(select("SELECT DISTINCT TOP 2 kind FROM @t ORDER BY 1")).containsExactly("a", "b");
        assertThat(select("SELECT kind FROM @t UNION SELECT kind FROM @k ORDER BY kind DESC"))
                .containsExactly("c", "b", "a");
        assertThat(select("SELECT kind FROM @t EXCEPT SELECT kind FROM @k")).containsExactly("b");
    }

    @Test
    void columnsAreNamedInEveryWay() {
        select("SELECT t.*, a = 1, 2 b, 3 AS 'c d', 4 [e], 5 FROM @t AS t");

        assertThat(columns).containsExactly("id", "kind", "n", "a", "b", "c d", "e", "");
    }

    @Test
    void tablesAreJoined() {
        String join = "SELECT t.id, title FROM @t t %s JOIN @k k ON k.kind = t.kind";

        assertThat(select(join.formatted("INNER"))).containsExactly("1|Apple", "2|Apple");
        assertThat(select(join.formatted("LEFT OUTER"))).containsExactly("1|Apple", "2|Apple", "3|NULL");
        assertThat(select(join.formatted("RIGHT"))).containsExactly("1|Apple", "2|Apple", "NULL|Cherry");
        assertThat(select(join.formatted("FULL"))).hasSize(4);
        assertThat(select("SELECT COUNT(*) FROM @t a, @k b CROSS JOIN (VALUES (1), (2)) v (x)"))
                .containsExactly("12");
        assertThat(
                        select(
                                "SELECT title, top1.n FROM @k k OUTER APPLY (SELECT TOP 1 n FROM @t WHERE kind = k.kind ORDER BY n DESC) top1"))
                .containsExactly("Apple|20", "Cherry|NULL");
    }

    @Test
    void aJoinOnIdsGivesWhatComparingEveryPairWould() {
        String join = "SELECT a.id, b.id FROM @t a FULL JOIN (SELECT id, %s AS n FROM @t) b ON %s AND a.id < 3";

        for (String id : List.of("n", "CAST(n AS BIGINT)", "CAST(n AS VARCHAR)", "n * 1.0", "10")) {
            assertThat(select(join.formatted(id, "b.n = a.n")))
                    .contains("1|1")
                    .isEqualTo(select(join.formatted(id, "NOT a.n <> b.n")));
        }
    }

    @Test
    void groupsAreTotalled() {
        assertThat(
                        select(
                                "SELECT kind, COUNT(*), COUNT(n), SUM(n), MIN(n), MAX(n), AVG(n) FROM @t GROUP BY kind ORDER BY COUNT(*)"))
                .containsExactly("b|1|0|NULL|NULL|NULL|NULL", "a|2|2|30|10|20|15");
        assertThat(select("SELECT STRING_AGG(id, '+') FROM @t GROUP BY kind HAVING COUNT(*) > 1"))
                .containsExactly("1+2");
        assertThat(select("SELECT COUNT(DISTINCT kind), MAX(id) FROM @t WHERE 1 = 0"))
                .containsExactly("0|NULL");
    }

    @Test
    void subqueriesSeeTheRowsAroundThem() {
        assertThat(
                        select(
                                "SELECT id, (SELECT title FROM @k WHERE kind = t.kind) FROM @t t WHERE id IN (SELECT id + 1 FROM @t)"))
                .containsExactly("2|Apple", "3|NULL");
        assertThat(select("SELECT title FROM @k k WHERE NOT EXISTS (SELECT * FROM @t WHERE kind = k.kind)"))
                .containsExactly("Cherry");
        assertThat(select(";WITH big (m) AS (SELECT n FROM @t WHERE n > 10) SELECT m FROM (SELECT * FROM big) d"))
                .containsExactly("20");
    }

    @Test
    void aSelectSetsVariablesRowByRowAndLeavesThemIfThereIsNone() {
        assertThat(select("""
                DECLARE @s VARCHAR(9) = '', @one CHAR = 'xyz'
                SELECT @s += kind FROM @t ORDER BY id DESC
                SELECT @s, @@ROWCOUNT
                SELECT @one = kind FROM @t WHERE id = 9
                SELECT @one, @@ROWCOUNT""")).containsExactly("bAa|3", "x|0");
    }

    @Test
    void aTableVariableIsChangedWholeOrNotAtAll() {
        assertThat(select("""
                INSERT @t (kind) VALUES ('c')
                UPDATE @t SET n += 1, kind = 'd' WHERE id > 3
                DELETE FROM @t WHERE n IS NULL OR id = 1
                PRINT @@ROWCOUNT
                BEGIN TRY INSERT @t VALUES ('e', 1), ('too long', 2) END TRY BEGIN CATCH PRINT ERROR_NUMBER() END CATCH
                SELECT * FROM @t""")).containsExactly("2", "8152", "2|A|20", "4|d|8");
    }

    @Test
    void aWrongQueryIsRefusedEvenWithNoRows() {
        Map.of(
                        "SELECT colour FROM @t WHERE 1 = 0", 207,
                        "SELECT kind FROM @t, @k", 209,
                        "SELECT * FROM dbo.Orders", 208,
                        "SELECT id, COUNT(*) FROM @t GROUP BY kind", 8120,
                        "SELECT (SELECT id FROM @t)", 512,
                        "DECLARE @i INT SELECT @i = 1, 2", 141,
                        "INSERT @t VALUES (1)", 213,
                        "INSERT @t VALUES (NULL, 1)", 515,
                        "UPDATE @t SET id = 1", 2627,
                        "SELECT ROW_NUMBER() OVER (ORDER BY id) FROM @t", 40100)
                .forEach((query, number) -> fails(number, TABLES + query));
    }

    private List<String> select(String query) {
        return run(TABLES + query);
    }

    @Test
    void aMessageThatIsReceivedBeforeItsBodyIsReadGivesWayToTheNext() {
        run("CREATE QUEUE Busy; CREATE SERVICE Busy ON QUEUE Busy ([DEFAULT])");
        run("""
    DECLARE @h UNIQUEIDENTIFIER;
    BEGIN DIALOG @h FROM SERVICE Busy TO SERVICE 'Busy';
    SEND ON CONVERSATION @h ('a'); SEND ON CONVERSATION @h ('b'); SEND ON CONVERSATION @h ('c')""");
        afterSorting = () -> engine.transactions()
                .runAlone(statements ->
                        statements.receive(new Selection(QualifiedName.parse("Busy"), null, null, 1, true)));

        assertThat(run("SELECT TOP (1) CAST(message_body AS VARCHAR(MAX)) FROM Busy ORDER BY queuing_order"))
                .containsExactly("b");
    }

    @Test
    void aBodyInAVariableOutlastsItsMessage() {
        run("CREATE QUEUE Busy; CREATE SERVICE Busy ON QUEUE Busy ([DEFAULT])");

        assertThat(run("""
    DECLARE @h UNIQUEIDENTIFIER, @b VARBINARY(MAX); DECLARE @t TABLE (b VARBINARY(MAX));
    BEGIN DIALOG @h FROM SERVICE Busy TO SERVICE 'Busy';
    SEND ON CONVERSATION @h (0x01); SEND ON CONVERSATION @h (0x02);
    SELECT TOP (1) @b = message_body FROM Busy ORDER BY queuing_order DESC;
    INSERT @t SELECT TOP (1) message_body FROM Busy ORDER BY queuing_order;
    RECEIVE @h = conversation_handle FROM Busy;
    SELECT b, @b FROM @t""")).containsExactly("0x01|0x02");
    }
}
