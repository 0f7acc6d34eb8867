package dev.parley.tsql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.admin.MessageInfo;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BodyCharsetTest extends TestSession {

    private static final String IN_UTF_8 = " COLLATE Latin1_General_100_CI_AS_SC_UTF8";

    @BeforeEach
    void define() {
        run(SERVICES);
    }

    @Test
    void eachTypeSendsTheBytesOfSqlServerAndRecordsTheirCharset() {
        sendEach(
                "N'你好'",
                "'café €'",
                "CAST(N'<a>ł</a>' AS XML)",
                "CAST(N'ü日'" + IN_UTF_8 + " AS VARCHAR(MAX))",
                "NCHAR(65279) + N'a'",
                "CAST(N'你好' AS VARBINARY(MAX))",
                "0xC3BC");

        assertThat(waiting())
                .extracting(MessageInfo::text)
                .containsExactly("你好", "café €", "<a>ł</a>", "ü日", "a", "你好", "ü");
        assertThat(run("SELECT message_body FROM Orders"))
                .containsExactly(
                        "0x604F7D59",
                        "0x636166E92080",
                        "0xFFFE3C0061003E0042013C002F0061003E00",
                        "0xC3BCE697A5",
                        "0xFFFE6100",
                        "0x604F7D59",
                        "0xC3BC");
    }

    @Test
    void aBodyThatHasLostCharactersIsRefusedHoweverItWasBuilt() {
        for (String body : List.of(
                "'Łódź'",
                "'😀'",
                "CAST(N'Łódź' AS VARCHAR(9))",
                "@narrow",
                "N'to ' + @narrow",
                "UPPER(CONCAT('to ', @narrow))",
                "UPPER('µ')",
                "0x01 + CAST('Łódź' AS VARBINARY(9))",
                "CAST('<a>Łódź</a>' AS XML)",
                "CAST('<a>Łódź</a>' AS XML).value('(/a)[1]', 'nvarchar(9)')",
                "(SELECT 'Łódź' AS city FOR XML PATH)",
                "(SELECT STRING_AGG(city, ',') FROM @cities)",
                "'Łódź'" + IN_UTF_8)) {
            String script = """
                    DECLARE @narrow VARCHAR(9) = N'Łódź';
                    DECLARE @cities TABLE (city VARCHAR(9)); INSERT @cities VALUES ('Oslo'), (N'Łódź');
                    SEND ON CONVERSATION @h (%s)""".formatted(body);

            assertThat(fails(8402, DIALOG + script)).hasMessageContainingAll("has lost characters", "N'...'");
        }
        assertThat(waiting()).isEmpty();
    }

    @Test
    void questionMarksThatWereMeantAreSent() {
        sendEach("'who?'", "RIGHT('Ł ok', 2) + '?'", "CAST(N'ok? Ł' AS VARCHAR(3))", "STR(LEN('Ł'), 1) + '?'");

        assertThat(waiting()).extracting(MessageInfo::text).containsExactly("who?", "ok?", "ok?", "1?");
    }

    @Test
    void halfACharacterIsRefused() {
        assertThat(fails(8402, DIALOG + "SEND ON CONVERSATION @h (LEFT(N'😀', 1))"))
                .hasMessageContaining("not text that UTF-16LE can hold");
    }

    @Test
    void aDescriptionOrGroupStateThatHasLostCharactersIsRefused() {
        assertThat(fails(8402, DIALOG + "END CONVERSATION @h WITH ERROR = 1 DESCRIPTION = 'Łódź'"))
                .hasMessageContaining("description has lost characters");
        assertThat(fails(8402, "SET GROUP_STATE (NEWID()) = 'Łódź'"))
                .hasMessageContaining("group state has lost characters");
    }

    @Test
    void aBodyThatIsSentOnKeepsItsBytesAndItsCharset() {
        sendEach("N'你好'", "'café'", "CAST(N'ü日'" + IN_UTF_8 + " AS VARCHAR(MAX))");
        List<String> bytes = run("SELECT message_body FROM Orders");

        run(DIALOG + """
                DECLARE @got TABLE (n INT IDENTITY, body VARBINARY(MAX)); DECLARE @body VARBINARY(MAX), @n INT = 1;
                RECEIVE message_body FROM Orders INTO @got;
                WHILE @n <= 3 BEGIN
                    SELECT @body = body FROM @got WHERE n = @n;
                    SEND ON CONVERSATION @h (@body);
                    SET @n += 1;
                END""");

        assertThat(waiting()).extracting(MessageInfo::text).containsExactly("你好", "café", "ü日");
        assertThat(run("SELECT message_body FROM Orders")).isEqualTo(bytes);
    }

    @Test
    void functionsOnBytesSeeTheBytesOfAText() {
        sendEach("N'ał'");

        assertThat(run("""
                SELECT DATALENGTH(message_body), LEN(message_body), SUBSTRING(message_body, 3, 2),
                    CAST(message_body AS VARBINARY(2)), CONVERT(VARCHAR(MAX), message_body, 2) FROM Orders""")).containsExactly("4|4|0x4201|0x6100|61004201");
    }

    @Test
    void bytesAreCastAsInSqlServerAndReadAsUtf8OrAsTheCallerSays() {
        sendEach("0xC4E0");

        assertThat(run("SELECT CAST(message_body AS VARCHAR(9)) FROM Orders")).containsExactly("Äà");
        assertThatThrownBy(waiting().get(0)::text).hasMessageContaining("not legal UTF-8");
        assertThat(waiting().get(0).text(Charset.forName("windows-1251"))).isEqualTo("Да");
    }

    @Test
    void xmlInBytesFollowsItsDeclaration() {
        String xml = "<?xml version='1.0' encoding='%s'?><a>%s</a>";
        sendEach(
                binary(xml.formatted("windows-1251", "Да").getBytes(Charset.forName("windows-1251"))),
                binary(xml.formatted("ISO-8859-1", "Ã©").getBytes(ISO_8859_1)),
                binary("<a>é</a>".getBytes(UTF_8)));

        assertThat(run("SELECT CAST(message_body AS XML) FROM Orders"))
                .containsExactly("<a>Да</a>", "<a>Ã©</a>", "<a>é</a>");
        assertThat(fails(9400, "SELECT CAST(0x3C61E92F3E AS XML)")).hasMessageContaining("declaration");
    }

    @Test
    void aUtf8CollationMakesVarcharUtf8() {
        assertThat(run("""
                DECLARE @t TABLE (text VARCHAR(5) UTF8); INSERT @t VALUES (0xC3BC), (N'ü日');
                SELECT text, LEN(text), DATALENGTH(text), CAST(UPPER(text) + 'é' AS VARBINARY(9)) FROM @t;
                SELECT CAST(N'ü日' UTF8 AS VARCHAR(4)), CAST(CAST(N'ü日' UTF8 AS CHAR(4)) AS VARBINARY(9)), CAST('é' UTF8 AS VARBINARY(9));
                DECLARE @v VARCHAR(9) = N'ü' UTF8; SELECT CAST(@v AS VARBINARY(9))""".replace(" UTF8", IN_UTF_8)))
                .containsExactly("ü|1|2|0xC39CC3A9", "ü日|2|5|0xC39CE697A5C3A9", "ü|0xC3BC2020|0xC3A9", "0xFC");
        String table = "DECLARE @t TABLE (text VARCHAR(4)" + IN_UTF_8 + "); INSERT @t VALUES ";
        fails(8152, table + "(N'ü日')");
        assertThat(fails(8114, table + "(0x61FC)")).hasMessageContaining("not legal UTF-8 at offset 1");
    }

    @Test
    void anotherCodePageIsRefusedWhereItWouldMatter() {
        assertThat(run("""
                SELECT IIF(N'Да' COLLATE Cyrillic_General_CS_AS = N'да', 1, 0), 'a' COLLATE Japanese_CI_AS,
                    CAST('é' COLLATE French_CI_AS AS VARBINARY), CAST('é' COLLATE SQL_Latin1_General_CP1_CI_AS AS VARBINARY)""")).containsExactly("0|a|0xE9|0xE9");
        for (String script : List.of(
                "SELECT CAST(N'Да' COLLATE Cyrillic_General_CI_AS AS VARCHAR(9))",
                "SELECT TRY_CAST(N'Да' COLLATE Cyrillic_General_CI_AS AS VARCHAR(9))",
                "SELECT 'é' COLLATE SQL_Latin1_General_CP1251_CI_AS",
                "DECLARE @t TABLE (text VARCHAR(9) COLLATE Cyrillic_General_CI_AS); INSERT @t VALUES (0xC4E0)")) {
            assertThat(fails(40100, script)).hasMessageContainingAll("_CI_AS is not supported", "_UTF8");
        }
    }

    private void sendEach(String... bodies) {
        StringBuilder script = new StringBuilder(DIALOG);
        for (String body : bodies) {
            script.append("SEND ON CONVERSATION @h (").append(body).append(");\n");
        }
        run(script.toString());
    }

    private List<MessageInfo> waiting() {
        return engine.views().queue("Orders").stream().toList();
    }

    private static String binary(byte[] bytes) {
        return "0x" + HexFormat.of().formatHex(bytes);
    }
}
