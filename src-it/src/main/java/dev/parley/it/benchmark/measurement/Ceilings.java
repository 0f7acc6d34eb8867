package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.app.Tally;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.server.Build;
import dev.parley.testing.PostgresServer;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** What the disk and the database allow with no broker and no server in the way. */
public final class Ceilings {
    /** One thread's share of a round. */
    interface Worker extends AutoCloseable {
        /** Handles one message durably. Returns false if none is left for it. */
        boolean hop(Tally tally) throws Exception;

        @Override
        default void close() throws SQLException {}
    }

    /** Sets up a round of so many messages in each group, and returns a source of its workers. */
    interface Loop {
        Callable<Worker> load(int perGroup, int threads) throws Exception;
    }

    private Ceilings() {}

    public static List<JsonObject> measure(Plan plan) {
        try (PostgresServer postgres = new PostgresServer();
                BareLog log = new BareLog(Build.target().resolve("bare.log"))) {
            BareSql sql = new BareSql(postgres);
            List<JsonObject> rows = new ArrayList<>();
            for (int threads : Plan.READERS) {
                List<Contender> loops = List.of(
                        new Contender("Bare log, " + threads + " thread(s)", perGroup -> round(log, perGroup, threads)),
                        new Contender(
                                "Bare SQL, " + threads + " thread(s)", perGroup -> round(sql, perGroup, threads)));
                plan.warmingUpAtMost(10).warmUp(loops);
                plan.measure(loops);
                loops.forEach(loop -> rows.add(loop.report().build()));
            }
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has so many threads do a round, and returns their messages per second. */
    static double round(Loop loop, int perGroup, int count) {
        Tally tally = new Tally(perGroup);
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            Callable<Worker> workers = loop.load(perGroup, count);
            for (Future<Integer> done :
                    threads.invokeAll(Collections.<Callable<Integer>>nCopies(count, () -> work(workers, tally)))) {
                done.get();
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        } finally {
            threads.shutdownNow();
        }
        tally.check();
        return tally.rate(0, perGroup * Payload.GROUPS);
    }

    private static int work(Callable<Worker> workers, Tally tally) throws Exception {
        int hops = 0;
        try (Worker worker = workers.call()) {
            while (worker.hop(tally)) {
                hops++;
            }
        }
        return hops;
    }
}
