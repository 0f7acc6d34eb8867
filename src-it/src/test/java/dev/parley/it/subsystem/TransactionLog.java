package dev.parley.it.subsystem;

import static org.awaitility.Awaitility.await;

import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Watches a server's transaction log, so that a test can kill a move within a batch. */
record TransactionLog(WildFly server) {
    private static final Duration OFTEN = Duration.ofMillis(1);

    /** Returns once some batches have moved, and the next has just entered the log. */
    void awaitBatches() {
        for (int batch = 0; batch < 3; batch++) {
            List<Path> known = entries();
            await().atMost(WildFly.PATIENCE).pollInterval(OFTEN).until(() -> !known.containsAll(entries()));
        }
    }

    void awaitChange() {
        List<Path> known = entries();
        await().pollInterval(OFTEN).until(() -> !entries().equals(known));
    }

    private List<Path> entries() {
        Path log = server.directory()
                .resolve("data/tx-object-store/ShadowNoFileLockStore/defaultStore")
                .resolve("StateManager/BasicAction/TwoPhaseCoordinator/AtomicAction");
        try (Stream<Path> entries = Files.list(log)) {
            return entries.toList();
        } catch (NoSuchFileException nothingLoggedYet) {
            return List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
