package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ExpressionTest extends TestSession {

    @Test
    void valuesBecomeTheBytesThatSqlServerMakes() {
        assertValues("""
                CAST('é€' AS VARBINARY) => 0xE980
                CAST('漢' AS VARBINARY) => 0x3F
                CAST(N'é€' AS VARBINARY(MAX)) => 0xE900AC20
                CAST(CAST('<a/>' AS XML) AS VARBINARY(MAX)) => 0xFFFE3C0061002F003E00
                CAST(258 AS VARBINARY) => 0x00000102
                CAST(CAST(-2 AS BIGINT) AS VARBINARY) => 0xFFFFFFFFFFFFFFFE
                CAST(258 AS BINARY(2)) => 0x0102
                CAST('a' AS BINARY(2)) => 0x6100
                CAST(CAST('00112233-4455-6677-8899-aabbccddeeff' AS UNIQUEIDENTIFIER) AS VARBINARY) => 0x33221100554477668899AABBCCDDEEFF
                CAST(CAST('1900-01-02 00:00:01' AS DATETIME) AS VARBINARY) => 0x000000010000012C
                CAST('a' + N'b' AS VARBINARY) => 0x61006200
                CAST(CONCAT('a', 1, NULL) AS VARBINARY) => 0x6131
                CAST(REPLACE('a', 'A', 'b') AS VARBINARY) => 0x62
                """);
    }

    @Test
    void bytesAndTextBecomeValues() {
        assertValues("""
                CAST(0x61006200 AS NVARCHAR) => ab
                CAST(0xE980 AS VARCHAR) => é€
                CAST(CAST(0x81FF AS VARCHAR) AS VARBINARY) => 0x81FF
                CAST(0x102 AS INT) => 258
                CAST(0x33221100554477668899AABBCCDDEEFF AS UNIQUEIDENTIFIER) => 00112233-4455-6677-8899-AABBCCDDEEFF
                CAST(0x000000010000012C AS DATETIME) => 1900-01-02 00:00:01.000
                CONVERT(VARCHAR(MAX), 0x0aff, 1) + CONVERT(VARCHAR(9), 0x0aff, 2) => 0x0AFF0AFF
                CONVERT(VARBINARY(MAX), '0x0aff', 1) => 0x0AFF
                LEN(CAST(REPLICATE('a', 40) AS VARCHAR)) => 30
                CAST(123 AS VARCHAR(2)) => *
                CAST(' 12 ' AS INT) + CAST(2.9 AS INT) + CAST('' AS INT) => 14
                CAST('true' AS BIT) => 1
                CAST(1.005 AS DECIMAL(4, 2)) => 1.01
                TRY_CAST('x' AS INT) => NULL
                TRY_CONVERT(XML, '<a>') => NULL
                """);
    }

    @Test
    void xmlIsNormalizedAndCanBeAskedForValues() {
        assertValues("""
                CAST('<?xml version="1.0"?><a z=''1'' b="&lt;"> <c></c><![CDATA[<]]></a><d/>' AS XML) => <a z="1" b="&lt;"><c/>&lt;</a><d/>
                CAST(0x3C613EC3A93C2F613E AS XML) => <a>é</a>
                CAST('<a><b id="7">x</b></a>' AS XML).value('(/a/b/@id)[1]', 'int') + 1 => 8
                CAST('<a/>' AS XML).value('(/b)[1]', 'varchar(9)') => NULL
                CAST('<a xmlns="u"><b>x</b></a>' AS XML).value('declare namespace p="u"; (/p:a/p:b/text())[1]', 'char(1)') => x
                CAST('<a xmlns="u"><b>x</b></a>' AS XML).value('declare default element namespace "u"; (//b)[1]', 'char(1)') => x
                CAST('<a xmlns="u"><b>x</b></a>' AS XML).value('(/*:a/*:b)[1]', 'char(1)') => x
                CAST('<a xmlns="u"/>' AS XML).exist('/a') => 0
                (SELECT 1 AS [@id], 'a<' AS name, NULL AS gone FOR XML PATH('o'), ROOT('r'), TYPE) => <r><o id="1"><name>a&lt;</name></o></r>
                (SELECT 1 AS id FOR XML RAW) => <row id="1"/>
                """);
    }

    @Test
    void operatorsFollowPrecedenceAndNullIsUnknown() {
        assertValues("""
                1 + 2 * -3 - 7 / 2 + 7 % 4 => -5
                '1' + 2 => 3
                1.5 * 2 + 1 / 4.0 => 3.250000
                6 & 3 | 8 => 10
                'a' + NULL => NULL
                0x01 + 0x02 => 0x0102
                IIF('abc ' = 'ABC', 1, 0) => 1
                IIF('a' COLLATE Latin1_General_BIN = 'A', 1, 0) => 0
                IIF(NULL = NULL OR NOT (1 > NULL), 1, 0) => 0
                IIF(1 = 2 AND 1 = 1 OR (1 + 1) BETWEEN 2 AND 3, 1, 0) => 1
                IIF(1 NOT IN (2, NULL), 1, 0) => 0
                IIF('Order_7' LIKE 'o%[_][0-9]' AND 'a%' LIKE '_!%' ESCAPE '!' AND 'b' NOT LIKE '[^a-c]', 1, 0) => 1
                CASE 2 WHEN 1 THEN 1 / 0 WHEN 2 THEN 'two' END => two
                CASE WHEN NULL IS NOT NULL THEN 1 END => NULL
                COALESCE(NULL, NULLIF(1, 1), ISNULL(NULL, 3)) => 3
                """);
    }

    @Test
    void theCommonFunctionsGiveWhatSqlServerDoes() {
        assertValues("""
                CONCAT_WS(',', LEN('ab  '), DATALENGTH(N'ab'), NULL, CHARINDEX('B', 'abab', 3), PATINDEX('%[0-9]%', 'ab1')) => 2,4,4,3
                LEFT('abc', 2) + RIGHT('abc', 9) + SUBSTRING('abc', 0, 2) + STUFF('abc', 2, 1, 'XY') => ababcaaXYc
                SUBSTRING(0xFFFE6100, 3, 2147483647) => 0x6100
                UPPER(LTRIM(' a')) + LOWER(RTRIM('B ')) + TRIM(' c ') + SPACE(1) + REVERSE('ed') => Abc de
                QUOTENAME('a]') + CHAR(128) + NCHAR(28450) + STR(1.26, 4, 1) => [a]]]€漢 1.3
                ASCII('€') + UNICODE(N'a') => 225
                FORMATMESSAGE('%s %03d%%', 'a', 7) => a 007%
                CONCAT_WS(' ', ABS(-2), FLOOR(-1.5), CEILING(1.2), ROUND(1.25, 1), POWER(2, 10), SIGN(-4)) => 2 -2 2 1.30 1024 -1
                GETUTCDATE() => 2030-01-02 03:04:05.678
                CAST(GETUTCDATE() AS VARCHAR) => Jan  2 2030  3:04AM
                CONVERT(VARCHAR(30), DATEADD(DAY, 30, SYSUTCDATETIME()), 126) => 2030-02-01T03:04:05.6780000
                CAST(CAST('20300102 23:00' AS DATE) AS VARCHAR) => 2030-01-02
                DATEDIFF(HOUR, '2030-01-01 00:59', '2030-01-01T01:00:00') + YEAR(GETUTCDATE() - 2) => 2030
                IIF(NEWID() = NEWID(), 1, 0) => 0
                """);
    }

    @Test
    void aWrongExpressionHasSqlServersNumber() {
        Map.ofEntries(
                        Map.entry("1 / 0", 8134),
                        Map.entry("2147483647 + 1", 8115),
                        Map.entry("CAST(256 AS TINYINT)", 8115),
                        Map.entry("'a' + 1", 245),
                        Map.entry("CAST('x' AS UNIQUEIDENTIFIER)", 8169),
                        Map.entry("CAST(NEWID() AS INT)", 529),
                        Map.entry("CAST('2030-02-30' AS DATETIME)", 241),
                        Map.entry("CAST('<a>' AS XML)", 9400),
                        Map.entry("CAST('<!DOCTYPE a><a/>' AS XML)", 9400),
                        Map.entry("'a' + NEWID()", 402),
                        Map.entry("LEFT('a', -1)", 537),
                        Map.entry("LEN()", 174),
                        Map.entry("@nobody", 137),
                        Map.entry("nothing", 207),
                        Map.entry("dbo.Mine(1)", 40100),
                        Map.entry("(".repeat(5000) + "1" + ")".repeat(5000), 191))
                .forEach((expression, number) -> fails(number, "SELECT " + expression));
    }

    private void assertValues(String table) {
        table.lines()
                .map(line -> line.split(" => ", 2))
                .forEach(
                        pair -> assertThat(run("SELECT " + pair[0])).as(pair[0]).containsExactly(pair[1]));
    }
}
