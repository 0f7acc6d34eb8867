package dev.parley.sqlite;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.model.OutOfMemory;
import dev.parley.sqlite.connection.GroupCommit;
import dev.parley.sqlite.connection.LogLimit;
import dev.parley.sqlite.connection.ReadConnections;
import dev.parley.sqlite.connection.Sql;
import dev.parley.testing.CappedHeap;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@CappedHeap
class FullHeapLimitsTest {

    @Test
    void aValueThatDoesNotFitIsBlamedOnTheHeapAndNotOnTheDisk(@TempDir Path directory) throws SQLException {
        SqliteStore.open(directory).close();
        Path file = directory.resolve("parley.db");
        try (GroupCommit writer = new GroupCommit(file, new Sql(file));
                ReadConnections readers = new ReadConnections(file, new LogLimit(writer))) {
            assertThatThrownBy(
                            () -> readers.read(sql -> sql.first(row -> row.getBytes(1), "SELECT zeroblob(300000000)")))
                    .hasMessageContaining("-Xmx")
                    .matches(OutOfMemory::isBehind);
        }
    }
}
