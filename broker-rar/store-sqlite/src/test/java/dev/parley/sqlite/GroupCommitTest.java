package dev.parley.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.sqlite.connection.GroupCommit;
import dev.parley.sqlite.connection.Sql;
import dev.parley.testing.LastingShortage;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class GroupCommitTest {

    @Test
    void workIsReportedAsStoredOnlyIfItIsThoughTheHeapStaysFull(@TempDir Path directory) throws SQLException {
        SqliteStore.open(directory).close();
        Path file = directory.resolve("parley.db");
        try (GroupCommit writer = new GroupCommit(file, new Sql(file))) {
            Semaphore proceed = new Semaphore(0);
            CompletableFuture<Integer> earlier = queued(writer, sql -> {
                proceed.acquireUninterruptibly();
                return sql.update("CREATE TABLE written (number INTEGER)");
            });
            CompletableFuture<Integer> leader = queued(writer, sql -> sql.update("INSERT INTO written VALUES (1)"));
            CompletableFuture<Integer> follower = queued(writer, sql -> sql.update("INSERT INTO written VALUES (2)"));
            CompletableFuture<Integer> failing = queued(writer, sql -> {
                sql.update("INSERT INTO written VALUES (3)");
                throw new LastingShortage(() -> true);
            });
            proceed.release();
            earlier.join();

            assertThat(follower.join()).isOne();
            List<Integer> written = writer.write(sql -> sql.list(row -> row.getInt(1), "SELECT * FROM written"));
            assertThat(written).containsExactly(1, 2);
            assertThat(leader.join()).isOne();
            assertThat(failing.handle((rows, failure) -> failure).join()).isInstanceOf(OutOfMemoryError.class);
        }
    }

    /** Returns once the work waits, on a thread of its own. */
    private static CompletableFuture<Integer> queued(GroupCommit writer, Sql.Work<Integer> work) {
        CompletableFuture<Integer> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                result.complete(writer.write(work));
            } catch (RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        });
        thread.start();
        await().pollInterval(Duration.ofMillis(5)).until(() -> thread.getState() == Thread.State.WAITING);
        return result;
    }
}
