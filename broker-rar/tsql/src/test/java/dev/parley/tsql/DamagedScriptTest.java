package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.tsql.syntax.ScriptError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DamagedScriptTest extends TestSession {

    static final List<String> SOUND = """
            IF NOT EXISTS ( SELECT * FROM sys.services s WHERE s.name LIKE 'S%' ESCAPE '!' ) PRINT 1 ELSE BEGIN PRINT 'a' END
            BEGIN DIALOG @h FROM SERVICE Client TO SERVICE 'Server' , 'current database' WITH LIFETIME = 9 , ENCRYPTION = OFF
            BEGIN TRY SEND ON CONVERSATION ( @h ) MESSAGE TYPE [DEFAULT] ( 0x01 ) END TRY BEGIN CATCH THROW END CATCH
            WAITFOR ( RECEIVE TOP ( 1 ) priority , CAST ( message_body AS VARCHAR ( 9 ) ) FROM Orders ) , TIMEOUT 1
            DECLARE @t TABLE ( a INT IDENTITY ( 1 , 1 ) , b DECIMAL ( 5 , 2 ) , UNIQUE ( b ) ) INSERT @t VALUES ( 1.5 ) UPDATE @t SET b += 1
            SELECT COUNT ( * ) , MAX ( a.x ) FROM ( VALUES ( 1 ) , ( NULL ) ) a ( x ) LEFT JOIN Web w ON w.status = a.x GROUP BY x ORDER BY 1
            SELECT DATEADD ( day , 2147483647 , GETDATE ( ) ) , CONVERT ( DATETIME , 1e300 ) , CONVERT ( CHAR ( 9 ) , @h , 1 )
            SELECT SUBSTRING ( 'abc' , -1 , 2 ) , ROUND ( 1.5 , 0 ) , STR ( 1 , 2 , 3 ) , CAST ( '<a/>' AS XML ) .value ( '/a' , 'int' )
            SELECT DATEDIFF ( mcs , 0 , '9999-01-01' ) , GETDATE ( ) + 1 , CAST ( 0x7FFFFFFFFFFFFFFF AS DATETIME ) , POWER ( 2 , 0.5 )
            RAISERROR ( '%s %d' , 10 , 1 , 'a' , 2 ) WITH NOWAIT WAITFOR DELAY '00:00:01' END CONVERSATION @h WITH CLEANUP
            CREATE QUEUE q WITH ACTIVATION ( MAX_QUEUE_READERS = 1 ) ALTER SERVICE Server ( ADD CONTRACT c ) DROP QUEUE q
            ALTER DATABASE d SET TRUSTWORTHY ON GRANT SEND ON SERVICE :: s TO public USE d SET NOCOUNT ON label : EXEC p
            CREATE ROUTE r AUTHORIZATION dbo WITH SERVICE_NAME = 's' , LIFETIME = 9 , ADDRESS = 'TCP://a:1' DROP ROUTE r DENY CONTROL ON Web TO public
            CREATE ENDPOINT e AS TCP ( LISTENER_PORT = 1 , LISTENER_IP = ( 10.0.0.1 ) ) FOR SERVICE_BROKER ( ENCRYPTION = DISABLED ) DROP ENDPOINT e
            CREATE CERTIFICATE c FROM BINARY = 0x3082 WITH FORMAT = 'PFX' , PRIVATE KEY ( BINARY = 0x1 ) ALTER AUTHORIZATION ON USER :: dbo TO sa
            DECLARE c CURSOR FOR SELECT 1 UNION SELECT 2 FOR XML PATH ( '' ) OPEN c FETCH c INTO @h CLOSE c""".lines().toList();

    @Test
    void whateverIsWrongWithAScriptIsRefusedAtAPlaceInIt() {
        run(SERVICES);
        List<String> words =
                SOUND.stream().flatMap(line -> Stream.of(line.split(" "))).toList();
        Random random = new Random(7);
        Map<String, String> crashes = new TreeMap<>();
        int refused = 0;

        for (int round = 0; round < 3_000; round++) {
            String script = "DECLARE @h UNIQUEIDENTIFIER; " + damaged(SOUND.get(round % SOUND.size()), words, random);
            for (Runnable reader : List.<Runnable>of(() -> run(script), () -> Scripts.parse("s.sql", script))) {
                try {
                    reader.run();
                } catch (ScriptError e) {
                    refused++;
                } catch (RuntimeException e) {
                    crashes.putIfAbsent(
                            e.getClass() + " "
                                    + Stream.of(e.getStackTrace())
                                            .filter(frame ->
                                                    frame.getClassName().startsWith("dev."))
                                            .findFirst(),
                            script);
                }
            }
        }

        assertThat(crashes).isEmpty();
        assertThat(refused).isGreaterThan(1_000);
    }

    private static String damaged(String line, List<String> spare, Random random) {
        List<String> words = new ArrayList<>(List.of(line.split(" ")));
        int place = random.nextInt(words.size());
        switch (random.nextInt(4)) {
            case 0 -> words.subList(place, words.size()).clear();
            case 1 -> words.remove(place);
            case 2 -> words.add(place, spare.get(random.nextInt(spare.size())));
            default -> words.set(place, spare.get(random.nextInt(spare.size())));
        }
        return String.join(" ", words);
    }
}
