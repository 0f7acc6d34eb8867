package dev.parley.sqlite;

import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.message;
import static dev.parley.testing.store.StoreSamples.noise;
import static dev.parley.testing.store.StoreSamples.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.MessageKind;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.store.Store;
import dev.parley.sqlite.connection.LogLimit;
import dev.parley.sqlite.connection.Sql;
import dev.parley.testing.store.StoreFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskSpaceTest extends StoreFixture {

    private static final int MIB = 1 << 20;
    private static final byte[] BODY = noise(MIB / 8);
    private static final long SMALL_FILE = 6 * MIB;

    @TempDir
    Path scratch;

    private String name = "store";
    private final AtomicLong nanos = new AtomicLong();

    @Override
    protected Store open() {
        return SqliteStore.open(
                scratch.resolve(name),
                line -> {},
                () -> nanos.addAndGet(Duration.ofMillis(10).toNanos()));
    }

    @Test
    void theLogShrinksAfterOneHugeCommitThatNothingFollows() {
        backlog(40);
        assertThat(size("parley.db-wal")).isGreaterThan(LogLimit.BYTES);

        store.tidy();

        assertThat(size("parley.db-wal")).isZero();
    }

    @Test
    void aDrainedBacklogsSpaceIsGivenBackInStepsThatACrashCanInterrupt() throws Exception {
        ConversationEndpoint drained = backlog(24);
        ConversationEndpoint kept = backlog(1);
        remove(drained);
        long full = databaseSize();

        pass(5);
        assertThat(databaseSize()).isEqualTo(full);
        while (databaseSize() == full && nanos.get() < Duration.ofSeconds(20).toNanos()) {
            pass(1);
        }
        assertThat(databaseSize()).as("after one turn").isBetween(full - 4 * MIB, full - 1);
        copyAsAfterACrash("crashed");
        pass(15);

        assertThat(size("parley.db") + size("parley.db-wal")).isLessThan(SMALL_FILE);
        assertWhole(kept);
        name = "crashed";
        restart();
        assertWhole(kept);
    }

    @Test
    void aBacklogThatComesRegularlyKeepsItsSpaceUntilItStopsComing() throws SQLException {
        List<Boolean> shrank = new ArrayList<>();
        for (int round = 0; round < 4; round++) {
            ConversationEndpoint regular = backlog(12);
            pass(1);
            remove(regular);
            pass(60);
            shrank.add(databaseSize() < SMALL_FILE);
        }
        assertThat(shrank).containsExactly(true, false, false, false);

        pass(120);
        assertThat(size("parley.db")).isLessThan(SMALL_FILE);
    }

    @Test
    void aRestoredBackupShrinksEvenIfItsStoreCouldNot() throws SQLException {
        ConversationEndpoint drained = backlog(12);
        ConversationEndpoint kept = backlog(1);
        Path backup = scratch.resolve("backup");
        store.backUp(backup);
        try (Sql sql = new Sql(backup)) {
            assertThat(sql.number("PRAGMA auto_vacuum")).as("INCREMENTAL").isEqualTo(2);
            sql.execute("PRAGMA auto_vacuum = NONE");
            sql.execute("VACUUM");
        }
        name = "restored";
        Backups.restore(backup, scratch.resolve(name));
        restart();

        remove(drained);
        pass(20);

        assertThat(size("parley.db")).isLessThan(SMALL_FILE);
        assertWhole(kept);
    }

    private ConversationEndpoint backlog(int mebibytes) {
        ConversationEndpoint endpoint = endpoint();
        commit(changes(changes -> {
            changes.added().add(endpoint);
            IntStream.range(0, mebibytes * MIB / BODY.length)
                    .forEach(i -> changes.put().add(put(endpoint, message(i, MessageKind.APPLICATION, BODY))));
        }));
        return endpoint;
    }

    private void remove(ConversationEndpoint endpoint) {
        commit(changes(changes -> changes.removed().add(endpoint.handle())));
    }

    private void pass(int seconds) {
        for (int i = 0; i < seconds; i++) {
            nanos.addAndGet(Duration.ofSeconds(1).toNanos());
            store.tidy();
        }
    }

    private void assertWhole(ConversationEndpoint kept) throws SQLException {
        assertThat(messages(MessageBox.QUEUE, kept))
                .hasSize(MIB / BODY.length)
                .extracting(Message::content)
                .containsOnly(message(0, MessageKind.APPLICATION, BODY).content());
        try (Sql sql = Sql.reading(file("parley.db"))) {
            assertThat(sql.finding("integrity_check")).isEmpty();
        }
    }

    private void copyAsAfterACrash(String copy) throws IOException {
        Path directory = Files.createDirectory(scratch.resolve(copy));
        for (String file : List.of("parley.db", "parley.db-wal")) {
            Files.copy(file(file), directory.resolve(file));
        }
    }

    /** The size that the file has after the next checkpoint. */
    private long databaseSize() throws SQLException {
        try (Sql sql = Sql.reading(file("parley.db"))) {
            return (long) sql.number("PRAGMA page_count") * sql.number("PRAGMA page_size");
        }
    }

    private long size(String file) {
        return file(file).toFile().length();
    }

    private Path file(String file) {
        return scratch.resolve(name).resolve(file);
    }
}
