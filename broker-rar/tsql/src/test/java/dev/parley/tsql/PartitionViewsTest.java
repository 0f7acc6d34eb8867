package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionViewsTest extends TestSession {
    private static final String DEPTHS = """
        SELECT q.name, p.rows FROM sys.service_queues q JOIN sys.internal_tables t ON t.parent_object_id = q.object_id
        JOIN sys.partitions p ON p.object_id = t.object_id AND p.index_id = 1 WHERE q.is_ms_shipped = 0 ORDER BY q.name""";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT SUM(p.rows) FROM sys.objects t JOIN sys.partitions p ON p.object_id = t.object_id JOIN sys.objects q ON q.object_id = t.parent_object_id WHERE q.name = 'Orders' AND p.index_id IN (0, 1)",
                "SELECT s.row_count FROM sys.dm_db_partition_stats s JOIN sys.internal_tables t ON t.object_id = s.object_id WHERE t.parent_id = OBJECT_ID('Orders') AND t.internal_type_desc = 'QUEUE_MESSAGES'",
                "DECLARE @t SYSNAME = CONCAT('queue_messages_', OBJECT_ID('Orders')) SELECT rows FROM sys.partitions WHERE object_id = (SELECT object_id FROM sys.objects WHERE name = @t)"
            })
    void aQueuesInternalTableCountsItsMessages(String query) {
        run(SERVICES);
        send("a", "b", "c");
        run("RECEIVE TOP (1) * FROM Orders");

        assertThat(run(query)).containsExactly("2");
    }

    @Test
    void retainedMessagesCountAndThoseInTransmissionCountApart() {
        run(SERVICES + "ALTER QUEUE Orders WITH RETENTION = ON");
        send("a", "b");
        run("RECEIVE TOP (1) * FROM Orders " + DIALOG.replace("'Server'", "'Nobody'") + "SEND ON CONVERSATION @h");

        assertThat(run(DEPTHS)).containsExactly("Orders|2", "Web|0");
        assertThat(run("SELECT rows FROM sys.partitions WHERE OBJECT_NAME(object_id) = 'sysxmitqueue'"))
                .containsExactly("1");
    }

    @Test
    void aUserCountsOnlyWhatItMayRead() {
        run(SERVICES + "CREATE USER u WITHOUT LOGIN");
        send("a");

        assertThat(run("EXECUTE AS USER = 'u' " + DEPTHS)).containsExactly("Orders|0", "Web|0");
        assertThat(run("REVERT GRANT RECEIVE ON Orders TO u EXECUTE AS USER = 'u' " + DEPTHS))
                .containsExactly("Orders|1", "Web|0");
    }
}
