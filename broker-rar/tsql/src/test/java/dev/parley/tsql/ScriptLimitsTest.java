package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.testing.CappedHeap;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptVariables;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@CappedHeap
@Timeout(120)
class ScriptLimitsTest extends TestSession {

    private static final int LONGEST = 8 << 20;
    private static final String MEGABYTE =
            "DECLARE @m VARCHAR(MAX) = REPLICATE('a', 1048576), @k VARCHAR(MAX) = SPACE(1000) ";

    static Stream<Arguments> shapes() {
        return Stream.of(
                shape("parentheses", 198, n -> "PRINT " + "(".repeat(n) + "1" + ")".repeat(n)),
                shape("calls", 198, n -> "PRINT " + "ABS(".repeat(n) + "1" + ")".repeat(n)),
                shape("signs", 198, n -> "PRINT " + "+ ".repeat(n) + "1"),
                shape("NOT", 99, n -> "IF " + "NOT NOT ".repeat(n) + "1 = 1 PRINT 1"),
                shape("BEGIN", 198, n -> "BEGIN ".repeat(n) + "PRINT 1" + " END".repeat(n)),
                shape("ELSE IF", 198, n -> "IF 1 = 0 PRINT 0 ELSE ".repeat(n) + "PRINT 1"),
                shape("CASE", 198, n -> "PRINT " + "CASE WHEN 1 = 1 THEN ".repeat(n) + "1" + " END".repeat(n)),
                shape("subqueries", 99, n -> "PRINT " + "(SELECT ".repeat(n) + "1" + ")".repeat(n)),
                shape("derived tables", 197, n -> "SELECT * FROM (".repeat(n) + "SELECT 1 x" + ") t".repeat(n)),
                shape(
                        "joins",
                        197,
                        n -> "DECLARE @t TABLE (x INT) INSERT @t VALUES (1) SELECT 1 FROM @t"
                                + numbered(n, ", @t t%d")),
                shape(
                        "WITH",
                        97,
                        n -> "WITH t0 AS (SELECT 1 x)" + numbered(n, ", t%d AS (SELECT * FROM t%d)")
                                + " SELECT * FROM t" + n),
                shape("set operators", 49, n -> "SELECT 1" + " UNION SELECT 1 EXCEPT SELECT 2".repeat(n)),
                shape("methods", 198, n -> "DECLARE @x XML = '1' PRINT @x" + ".value('.', 'xml')".repeat(n)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("shapes")
    void nestingRunsAtItsLimitAndIsRefusedPastIt(String name, int deepest, IntFunction<String> script) {
        assertThat(run(script.apply(deepest))).containsExactly("1");
        for (int depth : new int[] {deepest + 1, 5_000}) {
            assertThat(fails(191, script.apply(depth))).hasMessageContaining("more than 200 deep. Break it up");
        }
    }

    @Test
    void longRunsOfOneOperatorNeedNoDepth() {
        assertThat(run("PRINT 0" + " + 1".repeat(20_000))).containsExactly("20000");
        assertThat(run("IF 1 = 0" + " OR 1 = 0".repeat(20_000) + " OR 1 = 1 PRINT 1"))
                .containsExactly("1");
        assertThat(run("SELECT 0" + numbered(5_000, " UNION ALL SELECT %d")))
                .isEqualTo(IntStream.rangeClosed(0, 5_000)
                        .mapToObj(String::valueOf)
                        .toList());
        assertThat(run("SELECT 0 UNION SELECT 7 UNION ALL SELECT 0" + numbered(5_000, " EXCEPT SELECT %d")))
                .containsExactly("0");
        assertThat(run("IF 'a' LIKE '[" + "b".repeat(7997) + "a]' PRINT 1")).containsExactly("1");
        assertThat(run("PRINT 1\nGO 2 /*" + "*x".repeat(50_000) + "*/")).containsExactly("1", "1");
    }

    @Test
    void aBatchRunsAtItsLimitsOfLengthAndTokens() {
        assertThat(run("PRINT LEN('" + "a".repeat(LONGEST - 13) + "')")).containsExactly(String.valueOf(LONGEST - 13));
        assertThat(fails(40102, " ".repeat(LONGEST) + "1")).hasMessageContaining("limit of 8 MiB. Split");
        String most = "PRINT 1" + "+1".repeat(249_999);
        assertThat(run(most)).containsExactly("250000");
        assertThat(fails(40102, most + ";")).hasMessageContaining("limit of 500000 words");
        assertThatThrownBy(() -> Scripts.parse("s.sql", (";".repeat(300_000) + "\nGO\n").repeat(2)))
                .hasMessageContaining("The script has more than the limit of 500000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PRINT 'a line of a batch that never ends'", ":anUnknownCommandOfWhichOnlyTheNameIsKept"})
    void anEndlessBatchIsRefused(String line) {
        assertThatThrownBy(() -> new BatchSplitter("s.sql", Scripts.NO_VARIABLES)
                        .read(Stream.generate(() -> line), session::run))
                .isInstanceOf(ScriptError.class)
                .hasMessageContaining("limit of 8 MiB");
    }

    @Test
    void variablesCannotBlowAScriptUp() {
        String megabyte = ":setvar a x\n" + ":setvar a $(a)$(a)\n".repeat(20);
        Map.of(
                        megabyte + ":setvar a " + "$(a)".repeat(1000), "The value of this variable",
                        megabyte + numbered(1000, ":setvar b%d $(a)\n"), "all the variables together",
                        megabyte + "PRINT '" + "$(a)".repeat(1000) + "'", "the batch",
                        megabyte + "PRINT '$(a)'\nGO\n".repeat(1000), "the script")
                .forEach((script, what) -> assertThatThrownBy(
                                () -> Script.parse("s.sql", script, new ScriptVariables(Map.of())))
                        .hasMessageContaining(what + " is longer than the limit of 8 MiB"));
    }

    @Test
    void theCountOfGoCostsNothingUntilItRuns() {
        fails(50001, "THROW 50001, 'The first round', 1\nGO 999999999");
        assertThat(fails(40102, "PRINT 1\nGO 1000000000")).hasMessageContaining("limit of 9 digits");
    }

    @Test
    void aValueMayGrowToItsLimit() {
        assertThat(run("PRINT DATALENGTH(REPLICATE('a', 67108864))")).containsExactly("67108864");
        assertThat(fails(7119, "PRINT REPLICATE('a', 67108865)")).hasMessageContaining("limit of 64 MiB");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PRINT REPLICATE(N'a', 33554433)",
                "PRINT SPACE(2147483647)",
                "WHILE 1 = 1 SET @m += @m",
                "DECLARE @b VARBINARY(MAX) = 0x01 WHILE 1 = 1 SET @b += @b",
                "WHILE 1 = 1 SET @m = CONCAT(@m, @m, @m, @m, @m, @m, @m)",
                "WHILE 1 = 1 SET @m = CONCAT_WS(@m, 1, 2, 3, 4, 5, 6, 7, 8)",
                "WHILE 1 = 1 SET @m = STUFF(@m, 1, 0, @m)",
                "PRINT REPLACE(@m, 'a', @k)",
                "PRINT QUOTENAME(REPLICATE(@m, 17))",
                "PRINT FORMATMESSAGE(REPLICATE('%999d', 1000000))",
                "SELECT STRING_AGG(REPLICATE(@m, 9), '') FROM sys.service_message_types",
                "SELECT @m FROM sys.service_message_types a, sys.service_message_types b FOR XML PATH"
            })
    void nothingGrowsAValuePastIt(String statement) {
        assertThat(fails(7119, MEGABYTE + statement)).hasMessageContaining("limit of 64 MiB");
    }

    @Test
    void numbersAndPatternsAreBounded() {
        assertThat(run("PRINT " + "0".repeat(999) + "1")).containsExactly("1");
        assertThat(fails(1007, "PRINT " + "1".repeat(1001))).hasMessageContaining("limit of 1000 characters");
        fails(1007, "PRINT CAST(REPLICATE('1', 10000000) AS FLOAT)");
        assertThat(fails(8152, "IF 'a' LIKE SPACE(8001) PRINT 1")).hasMessageContaining("the limit is 8000");
        assertThat(run("IF SPACE(5000) + 'a' NOT LIKE REPLICATE('% ', 4000) PRINT 1"))
                .containsExactly("1");
        assertThat(run(MEGABYTE + "PRINT PATINDEX('%b%', @m + 'b')")).containsExactly("1048577");
    }

    @Test
    void anXmlValueHasTheDepthOfABody() {
        String cast = "PRINT CAST(REPLICATE('<a>', %1$d) + '1' + REPLICATE('</a>', %1$d) AS XML).value('.', 'int')";
        assertThat(run(cast.formatted(128))).containsExactly("1");
        for (int depth : new int[] {129, 1_000_000}) {
            assertThat(fails(6335, cast.formatted(depth))).hasMessageContaining("more than 128 deep");
        }
    }

    /** The pattern is given each number from 1, and the one before it. */
    private static String numbered(int count, String pattern) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(n -> pattern.formatted(n, n - 1))
                .collect(Collectors.joining());
    }

    private static Arguments shape(String name, int deepest, IntFunction<String> script) {
        return Arguments.of(name, deepest, script);
    }
}
