package dev.parley.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.sqlite.connection.LogLimit;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.schema.Schema;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class LogLimitTest {

    private static final int COMMIT_BYTES = 4 << 20;

    enum Kind {
        TRANSACTION,
        VIEW,
        BACKUP
    }

    @TempDir
    Path directory;

    private final List<Reader> readers = new ArrayList<>();
    private Path file;
    private Parts parts;

    @BeforeEach
    void open() throws SQLException {
        file = directory.resolve(Schema.FILE);
        Sql sql = new Sql(file);
        Schema.configure(sql);
        sql.execute("CREATE TABLE filler AS SELECT 0 AS bytes");
        parts = Parts.over(file, sql);
    }

    @AfterEach
    void close() {
        readers.forEach(Reader::release);
        parts.readers().close();
        parts.writer().close();
    }

    @ParameterizedTest
    @EnumSource
    void theLogStaysBoundedUnderReadsThatOverlap(Kind kind) {
        Reader last = new Reader(kind);
        for (long written = 0; written < LogLimit.BYTES + 3L * COMMIT_BYTES; written += COMMIT_BYTES) {
            last.reading.join();
            commit();
            assertThat(logSize()).isLessThan(LogLimit.BYTES + 2L * COMMIT_BYTES);
            Reader next = new Reader(kind);
            last.end();
            last = next;
        }
        last.end();
    }

    @Test
    void transactionsDoNotWaitForALongViewThoughTheNextViewDoes() {
        Reader slow = new Reader(Kind.VIEW);
        slow.reading.join();
        while (logSize() <= LogLimit.BYTES) {
            commit();
        }
        Reader next = new Reader(Kind.VIEW);

        commit();
        assertThat(parts.readers().<Integer>read(sql -> sql.number("SELECT length(bytes) FROM filler")))
                .isEqualTo(COMMIT_BYTES);
        assertThat(next.reading).isNotDone();

        slow.end();
        next.end();
        assertThat(logSize()).isZero();
    }

    private void commit() {
        parts.writer().write(sql -> sql.update("UPDATE filler SET bytes = randomblob(?)", COMMIT_BYTES));
    }

    private long logSize() {
        return Path.of(file + "-wal").toFile().length();
    }

    /** A read that keeps its snapshot until it is ended. Once made, it is reading or is waiting for its turn. */
    private final class Reader {

        final CompletableFuture<Void> reading = new CompletableFuture<>();
        private final CompletableFuture<Void> released = new CompletableFuture<>();
        private final CompletableFuture<Void> ended;

        Reader(Kind kind) {
            readers.add(this);
            CompletableFuture<Thread> thread = new CompletableFuture<>();
            ended = CompletableFuture.runAsync(() -> read(kind), task -> thread.complete(new Thread(task)));
            thread.join().setDaemon(true);
            thread.join().start();
            await().pollInterval(Duration.ofMillis(1))
                    .until(() -> thread.join().getState().name().endsWith("WAITING"));
        }

        void release() {
            released.complete(null);
        }

        void end() {
            release();
            ended.join();
        }

        private void read(Kind kind) {
            switch (kind) {
                case TRANSACTION -> parts.readers().read(this::hold);
                case VIEW -> parts.viewReaders().read(this::hold);
                case BACKUP -> parts.log().backUp(this::holdOnOwnConnection);
            }
        }

        private void holdOnOwnConnection() {
            try (Sql sql = Sql.reading(file)) {
                hold(sql);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        private boolean hold(Sql sql) throws SQLException {
            try (ResultSet snapshot = sql.query("SELECT 1 FROM filler")) {
                reading.complete(null);
                released.join();
                return snapshot.next();
            }
        }
    }
}
