package dev.parley.it.benchmark.growth;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The costs of one job's rows at its usual size and at ten times that. */
public final class Comparison {
    private static final int FACTOR = 10;
    private static final Duration LONGEST_TRIAL = Duration.ofMinutes(2);

    private final Site site;
    private final Job job;
    private final Map<String, Cost> usual = new LinkedHashMap<>();
    private final Map<String, Cost> tenfold = new LinkedHashMap<>();

    public Comparison(Site site, Job job) {
        this.site = site;
        this.job = job;
    }

    /** Runs the job once at a tenth of its usual size, and measures nothing. */
    public void rehearse() throws InterruptedException, ExecutionException, TimeoutException {
        run(Math.max(2, job.size() / FACTOR), new HashMap<>());
    }

    public List<GrowthRow> measure(StoreKind store) throws InterruptedException, ExecutionException, TimeoutException {
        // A cold first trial would flatter the ratio, so the usual size runs again when all is compiled.
        run(job.size(), usual);
        run(FACTOR * job.size(), tenfold);
        run(job.size(), usual);
        if (!rows(store).stream().allMatch(GrowthRow::keepsRule)) {
            run(FACTOR * job.size(), tenfold);
        }
        return rows(store);
    }

    private List<GrowthRow> rows(StoreKind store) {
        return usual.entrySet().stream()
                .map(row -> GrowthRow.of(
                        store, job, row.getKey(), row.getValue(), requireNonNull(tenfold.get(row.getKey()))))
                .toList();
    }

    /** A trial that times out is left running, so the JVM is of no further use. */
    private void run(int size, Map<String, Cost> costs)
            throws InterruptedException, ExecutionException, TimeoutException {
        FutureTask<Map<String, Cost>> task = new FutureTask<>(() -> {
            try (Trial trial = new Trial(site, size)) {
                job.body().run(trial);
                return trial.costs();
            }
        });
        Thread thread = new Thread(task, job.name());
        thread.setDaemon(true);
        thread.start();
        try {
            task.get(LONGEST_TRIAL.toSeconds(), TimeUnit.SECONDS)
                    .forEach((row, cost) -> costs.merge(row, cost, Cost::merge));
        } catch (TimeoutException e) {
            TimeoutException late =
                    new TimeoutException("Size " + size + " took over " + LONGEST_TRIAL.toSeconds() + " s");
            late.setStackTrace(thread.getStackTrace());
            throw late;
        }
    }
}
