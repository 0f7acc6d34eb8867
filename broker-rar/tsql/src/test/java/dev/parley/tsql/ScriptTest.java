package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.parley.BrokerException;
import dev.parley.Validation;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.name.ExecuteAs;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Quota;
import dev.parley.engine.catalog.object.SentBy;
import dev.parley.engine.catalog.object.Service;
import dev.parley.tsql.syntax.ScriptVariables;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {

    @Test
    void readsStatementsAsManagementStudioWritesThem() {
        Catalog catalog = run("""
                /****** Object: /* nested */ it's a type ******/
                create message type "//a/""Type" authorization [dbo] validation = well_formed_xml
                go
                CREATE CONTRACT [//a/[Contract]]] AUTHORIZATION dbo ([//a/"Type] SENT BY ANY, [DEFAULT] SENT BY TARGET)
                GO -- a comment
                CREATE QUEUE Shop.[sales].[In.box] WITH POISON_MESSAGE_HANDLING (STATUS = OFF) , RETENTION = OFF ,
                  ACTIVATION ( EXECUTE AS N'o''neil', MAX_QUEUE_READERS = 0 , PROCEDURE_NAME = [dbo].Work, STATUS = OFF ),
                  STATUS = OFF ON [PRIMARY];;
                CREATE SERVICE #s AUTHORIZATION dbo ON QUEUE SALES."in.box" ([//a/[Contract]]]) -- no last line end""");

        MessageType type = catalog.messageTypes().find("//a/\"Type").orElseThrow();
        Contract contract = catalog.contracts().find("//a/[Contract]").orElseThrow();
        Service service = catalog.services().find("#s").orElseThrow();
        assertThat(type.validation()).isEqualTo(Validation.WELL_FORMED_XML);
        assertThat(contract.messageTypes())
                .isEqualTo(Map.of(type.id(), SentBy.ANY, MessageType.DEFAULT.id(), SentBy.TARGET));
        assertThat(service.contracts()).containsExactly(contract.id());
        assertThat(catalog.queueOf(service.id()))
                .isEqualTo(new Queue(
                        CatalogObject.FIRST_USER_ID + 2,
                        new QualifiedName("sales", "In.box"),
                        false,
                        false,
                        PoisonHandling.DEFAULT.withEnabled(false),
                        new Queue.Activation(false, 0, "[dbo].[Work]", new ExecuteAs.User("o'neil")),
                        Quota.NONE,
                        Queue.DEFAULT_WINDOW,
                        null));
    }

    @Test
    void alterQueueKeepsWhatItDoesNotMention() {
        String queue = """
                CREATE QUEUE q WITH POISON_MESSAGE_HANDLING (STATUS = OFF), ACTIVATION (STATUS = OFF)
                ALTER QUEUE Q WITH ACTIVATION (MAX_QUEUE_READERS = 32767)
                """;

        Queue altered = run(queue).definitions().queues().get(3);
        Queue dropped = run(queue + "ALTER QUEUE q WITH ACTIVATION (DROP)")
                .definitions()
                .queues()
                .get(3);

        assertThat(altered.poisonHandling().enabled()).isFalse();
        assertThat(altered.activation()).isEqualTo(new Queue.Activation(false, 32767, null, null));
        assertThat(dropped.activation()).isEqualTo(Queue.Activation.UNSPECIFIED);
    }

    @Test
    void namesOfTypesDifferByCaseAndEachKindHasItsOwn() {
        Catalog catalog = run("CREATE MESSAGE TYPE a CREATE MESSAGE TYPE A CREATE QUEUE a CREATE SERVICE a ON QUEUE A");

        assertThat(catalog.messageTypes().find("a"))
                .isNotEqualTo(catalog.messageTypes().find("A"));
        assertThat(catalog.definitions().nextId()).isEqualTo(CatalogObject.FIRST_USER_ID + 4);
    }

    @Test
    void aKeywordThatIsNotReservedIsAName() {
        List<String> words = List.of("STATUS", "QUEUE", "SERVICE", "MESSAGE", "TARGET", "SEND", "RECEIVE", "GO", "XML");

        Catalog catalog = run(words.stream().map(word -> "CREATE QUEUE " + word).collect(Collectors.joining("\n")));

        assertThat(catalog.queues().all())
                .filteredOn(queue -> !queue.isBuiltIn())
                .extracting(queue -> queue.name().name())
                .isEqualTo(words);
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,false",
        "UTF-8,true",
        "UTF-16LE,false",
        "UTF-16LE,true",
        "UTF-16BE,false",
        "UTF-16BE,true",
        "UTF-32LE,true",
        "UTF-32BE,true",
        "windows-1252,false"
    })
    void aFileGivesTheSameCatalogHoweverItWasSaved(String charset, boolean mark) {
        String text = "-- Café\nCREATE QUEUE Bücher\nGO\nCREATE\u00A0SERVICE [//shop/€] ON QUEUE BÜCHER\n";
        Definitions expected = Scripts.apply(List.of(Scripts.parse("s.sql", text)), Definitions.BUILT_IN);

        for (String lineEnd : List.of("\n", "\r\n", "\r")) {
            byte[] saved = ((mark ? "\uFEFF" : "") + text.replace("\n", lineEnd)).getBytes(Charset.forName(charset));
            // A mark outranks the encoding that is named.
            Charset named = Charset.forName(mark ? "Shift_JIS" : charset);
            assertThat(Scripts.apply(List.of(Scripts.read("s.sql", saved, named)), Definitions.BUILT_IN))
                    .isEqualTo(expected);
        }
        assertThat(expected.services())
                .filteredOn(service -> !service.isBuiltIn())
                .extracting(Service::name)
                .containsExactly("//shop/€");
    }

    @Test
    void anEmptyFileDefinesNothing() {
        assertThat(Scripts.execute(Scripts.read("s.sql", new byte[0]), Definitions.BUILT_IN))
                .isEqualTo(Definitions.BUILT_IN);
    }

    @Test
    void aTruncatedUtf16FileIsRefusedWhereItBreaks() {
        byte[] whole = "\uFEFFGO\r\nCREATE".getBytes(StandardCharsets.UTF_16LE);

        assertThatThrownBy(() -> Scripts.read("s.sql", Arrays.copyOf(whole, whole.length - 1)))
                .hasMessageStartingWith("s.sql:2:6: The bytes here are not text");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            windows-1251 | CREATE SERVICE [Заказы] ON QUEUE q | 2:17
            Shift_JIS    | CREATE QUEUE 注文                   | 2:14
            windows-1252 | PRINT '-- café'                    | 2:14
            windows-1252 | /* é */ PRINT '/* é */'            | 2:19
            windows-1252 | :setvar Name "café"                | 2:18
            UTF-16LE     | CREATE QUEUE q                     | 1:2
            UTF-16BE     | CREATE QUEUE q                     | 1:1
            """)
    void anotherEncodingIsRefusedAtItsFirstWrongByteUnlessItIsNamed(String charset, String statement, String place) {
        String text = "-- First\n" + statement;
        byte[] saved = text.getBytes(Charset.forName(charset));

        assertThatThrownBy(() -> Scripts.read("s.sql", saved))
                .hasMessageStartingWith("s.sql:" + place + ": ")
                .hasMessageContainingAll("--encoding", "scriptEncoding");
        assertThat(Scripts.read("s.sql", saved, Charset.forName(charset)).fingerprint())
                .isEqualTo(Scripts.parse("s.sql", text).fingerprint());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-- café", "/* é\n/* é */ é*/", "GO -- é", "GO /* é */", ":setvar a b -- é"})
    void strayBytesInACommentLeaveTheRestAsItIs(String comment) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.writeBytes(comment.getBytes(StandardCharsets.ISO_8859_1));
        // The last character ends in the half of a surrogate pair that stands for such bytes.
        String name = "Größe \uFFFD \uD83D\uDC00";
        joined.writeBytes(("\nCREATE QUEUE [" + name + "]").getBytes(StandardCharsets.UTF_8));

        assertThat(Scripts.execute(Scripts.read("s.sql", joined.toByteArray()), Definitions.BUILT_IN)
                        .queues())
                .extracting(queue -> queue.name().name())
                .contains(name);
    }

    @Test
    void aVariableThatTheLocaleHasGarbledIsRefused() {
        ScriptVariables garbled = new ScriptVariables(Map.of("Name", "Gr\uFFFD\uFFFDe"));

        assertThatThrownBy(() -> Script.parse("s.sql", "CREATE QUEUE [$(Name)]", garbled))
                .hasMessageStartingWith("s.sql:1:15: The value of $(Name) has bytes that did not decode.");
    }

    @ParameterizedTest
    @MethodSource({"badSyntax", "badDefinitions"})
    void aRefusalGivesPositionAndReason(String script, int errorNumber, String start) {
        assertThatThrownBy(() -> run(script))
                .hasMessageStartingWith("s.sql:" + start)
                .isInstanceOfSatisfying(
                        BrokerException.class, e -> assertThat(e.errorNumber()).isEqualTo(errorNumber));
    }

    static Stream<Arguments> badSyntax() {
        return Stream.of(
                arguments("CREATE QUEUE", 102, "1:13: Expected a name, but found the end of the batch."),
                arguments("CREATE QUEUE\nGO", 102, "1:13: Expected a name, but found the end of the batch."),
                arguments(
                        "CREATE QUEUE q STATUS = ON",
                        102,
                        "1:16: Expected WITH, ON or the next statement, but found 'STATUS'."),
                arguments("GO\r\nCREATE QUEUE q WITH STATUS = YES", 102, "2:30: Expected OFF or ON, but found 'YES'."),
                arguments("CREATE QUEUE q WITH STATUS ON", 102, "1:28: Expected '=', but found 'ON'."),
                arguments(
                        "CREATE QUEUE q WITH STATUS = ON,;",
                        102,
                        "1:33: Expected STATUS, RETENTION, MAX_MESSAGES, MAX_BYTES, DEDUPLICATION_WINDOW, POISON_MESSAGE_HANDLING or ACTIVATION,"),
                arguments("CREATE QUEUE q WITH STATUS = ON, STATUS = OFF", 102, "1:34: STATUS is given twice."),
                arguments("CREATE CONTRACT c (a SENT BY ANY b", 102, "1:34: Expected ',' or ')', but found 'b'."),
                arguments(
                        "CREATE MESSAGE TYPE //a/b",
                        102,
                        "1:21: Expected a name, but found '/'. Write such a name in [brackets]."),
                arguments(
                        "CREATE SERVICE s ON QUEUE q (DEFAULT)",
                        102,
                        "1:30: Expected a name, but found 'DEFAULT'. Write such"),
                arguments("CREATE QUEUE “q”", 102, "1:14: Expected a name, but found '“'. Replace the typographic"),
                arguments("CREAT QUEUE q", 102, "1:1: Expected a statement, but found 'CREAT'."),
                arguments("CREATE QUEUE [a\nCREATE QUEUE [b]", 102, "1:14: This name runs past the end of its line."),
                arguments("CREATE QUEUE [q", 105, "1:14: This [ is never closed."),
                arguments("CREATE XML SCHEMA COLLECTION c AS N'<", 105, "1:35: This N' is never closed."),
                arguments("/**/ /* a /* b */ CREATE QUEUE q", 113, "1:6: This comment is never closed."),
                arguments("CREATE QUEUE [$(Env)Orders]", 40005, "1:15: The variable $(Env) is not set."));
    }

    static Stream<Arguments> badDefinitions() {
        String readers = "CREATE QUEUE q WITH ACTIVATION (MAX_QUEUE_READERS = ";
        return Stream.of(
                arguments("CREATE MESSAGE TYPE " + "n".repeat(129), 103, "1:21: The name that starts"),
                arguments("CREATE QUEUE []", 1038, "1:14: A name cannot be empty."),
                arguments("CREATE QUEUE a.b.c.d", 9609, "1:14: The name 'a.b.c.d' is malformed"),
                arguments("CREATE QUEUE #q", 8402, "1:1: Queue [dbo].[#q] cannot be temporary."),
                arguments(readers + "32768)", 8402, "1:53: MAX_QUEUE_READERS is 32768."),
                arguments(readers + "-1)", 8402, "1:53: MAX_QUEUE_READERS is -1."),
                arguments(readers + "99999999999)", 8402, "1:53: MAX_QUEUE_READERS is 99999999999."),
                arguments("CREATE QUEUE q\nCREATE QUEUE dbo.Q", 2714, "2:1: There is already a queue [dbo].[Q]."),
                arguments("CREATE MESSAGE TYPE [DEFAULT]", 2714, "1:1: There is already a message type [DEFAULT]."),
                arguments(
                        "CREATE XML SCHEMA COLLECTION c AS '<a/>'",
                        2378,
                        "1:1: The text of XML schema collection [dbo].[c]"),
                arguments(
                        "CREATE CONTRACT c ([DEFAULT] SENT BY ANY, [DEFAULT] SENT BY TARGET)",
                        8403,
                        "1:1: Contract [c] lists message type [DEFAULT] twice."),
                arguments(
                        "CREATE CONTRACT c ([DEFAULT] SENT BY TARGET)",
                        8492,
                        "1:1: Contract [c] lets the initiator send nothing"),
                arguments(
                        "CREATE QUEUE q\nCREATE SERVICE s ON QUEUE q ([DEFAULT], [DEFAULT])",
                        8404,
                        "2:1: Service [s] lists contract [DEFAULT] twice."),
                arguments("CREATE SERVICE s ON QUEUE q CREATE QUEUE q", 15151, "1:27: There is no queue [dbo].[q]."),
                arguments(
                        "CREATE MESSAGE TYPE t VALIDATION = VALID_XML WITH SCHEMA COLLECTION c",
                        15151,
                        "1:69: There is no XML schema collection [dbo].[c]."),
                arguments(
                        "CREATE QUEUE [Caf\u00E9] CREATE SERVICE s ON QUEUE [cafe\u0301]",
                        15151,
                        "1:47: There is no queue [dbo].[cafe\u0301]. Names are compared by code point: '[dbo].[Caf\u00E9]' has U+00E9"
                                + " where the given name has U+0065 U+0301."),
                arguments(
                        "CREATE CONTRACT c ([Default] SENT BY ANY)",
                        15151,
                        "1:20: There is no message type [Default]. Names are case-sensitive: 'DEFAULT'"));
    }

    private static Catalog run(String script) {
        return new Catalog(1, Scripts.execute(Scripts.parse("s.sql", script), Definitions.BUILT_IN));
    }
}
