package dev.parley.tsql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.catalog.Definitions;
import dev.parley.testing.FuzzTarget;
import dev.parley.tsql.deploy.DefinitionScript;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.syntax.Batch;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.ScriptEnvironment;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Reads each script, and applies and runs those whose work is bounded, on an engine that has no network. */
class ScriptFuzzTest extends FuzzTarget implements ScriptEnvironment {

    /** Loops, keys, which take long by design, and files. */
    private static final Pattern NOT_RUN = Pattern.compile("(?i)WHILE|PASSWORD|SUBJECT|FILE|BACKUP");

    private static final int RUNS_PER_STORE = 2000;
    private static final String MORE = """
            DECLARE @n INT = 0 WHILE @n < 3 BEGIN SET @n += 1 IF @n = 2 BREAK ELSE CONTINUE END
            SELECT LEN('a'), DATALENGTH(N'a'), LEFT('ab', 1), RIGHT('ab', 1), REPLACE('ab', 'a', 'cc'), STUFF('abc', 2, 1, 'x'), REVERSE('ab')
            SELECT CHARINDEX('b', 'abc', 1), PATINDEX('%[^a-b]%', 'abc'), CONCAT_WS(',', 1, NULL), QUOTENAME('a', '"'), FORMATMESSAGE('%05d %.2s', 1, 'abc')
            SELECT ASCII('a'), UNICODE(N'é'), CHAR(65), NCHAR(66), REPLICATE('a', 2), SPACE(1), NULLIF(1, 2), COALESCE(NULL, 1), IIF(1 < 2, 1, 0)
            SELECT 7 / 2, 7.0 % 2, 1 & 3, ~1, -1e3, ABS(-1), FLOOR(1.5), SIGN(0.0), TRY_CAST('1' AS TINYINT), CAST(1.5 AS NUMERIC(38, 10)), CONVERT(VARBINARY(4), '0x01', 1)
            SELECT CONVERT(VARCHAR(30), CAST('2030-01-02 03:04:05.678' AS DATETIME2(3)), 126), CAST('10:00' AS TIME), DATEPART(ms, 1.5), CAST(NEWID() AS BINARY(16))
            WITH t (x) AS (SELECT 1 UNION ALL SELECT 2 EXCEPT SELECT 3) SELECT TOP 1 SUM(x), AVG(x), STRING_AGG(x, ',') FROM t CROSS APPLY (SELECT x y) u HAVING COUNT(*) > 0
            SELECT CASE name WHEN 'a' THEN 1 ELSE 2 END FROM sys.services WHERE service_id BETWEEN 1 AND 9 OR name IN (SELECT name FROM sys.routes) ORDER BY name DESC
            BEGIN TRAN BEGIN DIALOG @h FROM SERVICE Client TO SERVICE 'Server' SAVE TRAN s SEND ON CONVERSATION @h ('a') BEGIN CONVERSATION TIMER (@h) TIMEOUT = 5 ROLLBACK TRAN s COMMIT
            CREATE MESSAGE TYPE m VALIDATION = EMPTY CREATE CONTRACT k (m SENT BY ANY) CREATE BROKER PRIORITY p FOR CONVERSATION SET (CONTRACT_NAME = k, PRIORITY_LEVEL = 2)
            CREATE QUEUE n WITH MAX_MESSAGES = 1, POISON_MESSAGE_HANDLING (ACTION = PARK, BACKOFF = 1) CREATE EVENT NOTIFICATION e ON QUEUE n FOR QUEUE_ACTIVATION TO SERVICE 's', 'current database'
            CREATE USER u WITHOUT LOGIN GRANT RECEIVE ON Web TO u CREATE REMOTE SERVICE BINDING b TO SERVICE 's' WITH USER = u
            CREATE XML SCHEMA COLLECTION x AS '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="a"/></schema>'
            CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'p' CREATE CERTIFICATE c WITH SUBJECT = 's', EXPIRY_DATE = '20400101'
            \n:setvar v "1"\nPRINT $(v) /* a /* b */ */ -- c\nGO 2\nPRINT 'it''s'""";

    private final TestSession broker = new TestSession() {};
    private int runs;

    @Override
    protected List<byte[]> seeds() {
        String last = MORE.substring(MORE.indexOf("\n\n"));
        return Stream.of(
                        DamagedScriptTest.SOUND.stream().filter(line -> !line.contains("PFX")),
                        MORE.replace(last, "").lines(),
                        Stream.of(last))
                .flatMap(scripts -> scripts)
                .map(script -> ("DECLARE @h UNIQUEIDENTIFIER; " + script).getBytes(UTF_8))
                .toList();
    }

    @Override
    protected boolean accepts(byte[] input) throws IOException {
        List<Batch> batches = new ArrayList<>();
        DefinitionScript script;
        try {
            new BatchSplitter("s.sql", new ScriptVariables(Map.of(), this))
                    .read(Scripts.text("s.sql", input, UTF_8), batches::add);
            script = Script.parse("s.sql", Scripts.text("s.sql", input, UTF_8), new ScriptVariables(Map.of(), this));
        } catch (ScriptError refusal) {
            return false;
        }
        if (batches.stream()
                .noneMatch(batch ->
                        batch.repeats() > 2 || NOT_RUN.matcher(batch.text()).find())) {
            renewStoreIfDue();
            unlessRefused(() -> Scripts.apply(List.of(script), Definitions.BUILT_IN));
            unlessRefused(() -> batches.forEach(broker.session::run));
        }
        return true;
    }

    /** A short script may make a large value, so only the heap bounds it. */
    @Override
    protected long allowance(int length) {
        return Long.MAX_VALUE;
    }

    @Override
    public String variable(String name) {
        return null;
    }

    @Override
    public Path path(String name) {
        return scratch.resolve("the only file");
    }

    @AfterEach
    void closeStore() {
        if (broker.engine != null) {
            broker.close();
        }
    }

    private void renewStoreIfDue() throws IOException {
        if (runs++ % RUNS_PER_STORE == 0) {
            closeStore();
            broker.files = Files.createTempDirectory(scratch, "store");
            broker.open(broker.files);
            broker.run(TestSession.SERVICES);
        }
        broker.session.close();
        broker.session = ScriptSession.open(ScriptBroker.of(broker.engine), broker, broker);
        broker.shown().clear();
        broker.notices.clear();
    }

    private static void unlessRefused(Runnable work) {
        try {
            work.run();
        } catch (ScriptError refusal) {
            assertThat(refusal).hasMessageStartingWith("s.sql:").hasMessageNotContaining("Bug:");
        }
    }
}
