package dev.parley.broker.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.ChildJvm;
import dev.parley.testing.PostgresServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Idle dialogs and waiting messages live on disk. Each step runs in a new JVM with a heap of 256 MiB. */
@Tag("stress")
class ScaleTest {
    private static final int SIZE = Integer.getInteger("scale.size", 1_000_000);

    @TempDir
    Path directory;

    @Test
    void aProgramFitsTheEmbeddedStoreAndItsSpaceIsUsedAgain() throws Exception {
        run(
                List.of("-Dparley.store=" + directory),
                () -> directory.resolve("parley.db").toFile().length(),
                () -> {});
    }

    @Test
    void aProgramFitsPostgresAndItsSpaceIsUsedAgain() throws Exception {
        PostgresServer server = PostgresServer.common();
        String schema = PostgresServer.newSchemaName();
        String bytes = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE schemaname = '"
                + schema + "'";
        run(
                List.of(
                        "-Dparley.store=" + server.url(),
                        "-Dparley.user=" + PostgresServer.USER,
                        "-Dparley.schema=" + schema),
                () -> Long.parseLong(server.query(bytes).get(0)),
                // Autovacuum would get there, in its own time.
                () -> server.execute("VACUUM"));
    }

    /**
     * A tenth goes first, three times: to see that its space is used again, and to compare the times that are printed.
     * PostgreSQL's files still grow a little in the second.
     */
    private void run(List<String> store, LongSupplier bytes, Runnable upkeep) throws Exception {
        long[] peaks = new long[4];
        for (int round = 0; round < peaks.length; round++) {
            int size = round < 3 ? SIZE / 10 : SIZE;
            step(store, "fill", size);
            step(store, "drain", size);
            peaks[round] = bytes.getAsLong();
            System.out.println("The store has " + (peaks[round] >> 20) + " MiB.");
            upkeep.run();
        }
        assertThat(peaks[2]).as("the third load fits the space of the second").isLessThan(peaks[1] * 11 / 10);
    }

    private void step(List<String> store, String step, int size) throws Exception {
        List<String> options = new ArrayList<>(List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"));
        options.addAll(store);
        List<String> command = ChildJvm.command(options, ScaleProgram.class.getName(), step, String.valueOf(size));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        System.out.print(output);
    }
}
