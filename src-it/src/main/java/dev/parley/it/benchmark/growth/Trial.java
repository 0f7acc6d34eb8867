package dev.parley.it.benchmark.growth;

import static java.util.Objects.requireNonNull;

import dev.parley.jms.ParleyJmsConnectionFactory;
import dev.parley.runtime.Parley;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** One run of a job at one size, on a broker with a new store. For one thread. */
public final class Trial implements AutoCloseable {
    /** These fill a new connection's caches, whose cost would hide that of the size. */
    private static final int UNMEASURED_STEPS = 8;

    private static final int MEASURED_STEPS = 40;

    /** How often {@link #flatSteps} calls its step. */
    public static final int STEPS = UNMEASURED_STEPS + MEASURED_STEPS;

    /** Some work of a job. */
    public interface Work {
        void run() throws Exception;
    }

    /** Work that is repeated, and numbered from 0. */
    public interface Step {
        void run(int number) throws Exception;
    }

    private final Site site;
    private final int size;
    private final Path directory;
    private final Map<String, String> settings;
    private final Map<String, Cost> costs = new LinkedHashMap<>();
    private final List<JMSContext> contexts = new ArrayList<>();
    private Parley parley;
    private ConnectionFactory jms;
    private @Nullable LiveHeap heap;

    Trial(Site site, int size) throws IOException {
        this.site = site;
        this.size = size;
        directory = site.newDirectory();
        settings = site.newStore(directory);
        parley = Parley.open(settings);
        jms = new ParleyJmsConnectionFactory(parley);
    }

    public int size() {
        return size;
    }

    public Parley parley() {
        return parley;
    }

    public Map<String, String> settings() {
        return settings;
    }

    /** A path that is deleted with the trial. The embedded store is in {@code store}. */
    public Path file(String name) {
        return directory.resolve(name);
    }

    /** A context that is closed with the broker, if not before. */
    public JMSContext jms(int mode) {
        JMSContext context = jms.createContext(mode);
        contexts.add(context);
        return context;
    }

    public void stop() {
        contexts.forEach(JMSContext::close);
        contexts.clear();
        parley.close();
    }

    public void start() {
        parley = Parley.open(settings);
        jms = new ParleyJmsConnectionFactory(parley);
    }

    public void linear(String row, Work work) throws Exception {
        cpu(row, Rule.LINEAR, work);
    }

    public void flat(String row, Work work) throws Exception {
        cpu(row, Rule.FLAT, work);
    }

    /** Measures a short step by repeating it. */
    public void flatSteps(String row, Step step) throws Exception {
        repeat(step, 0, UNMEASURED_STEPS);
        flat(row, () -> repeat(step, UNMEASURED_STEPS, STEPS));
    }

    /** A row whose cost is not CPU time, but what the work returns. */
    public void flatAmount(String row, String unit, Callable<Double> work) throws Exception {
        measure(row, Rule.FLAT, unit, work);
    }

    /** Samples the heap where the measured work knows it to be fullest. */
    public void sampleHeap() {
        requireNonNull(heap).sample();
    }

    /** Returns once the broker's background work has come to rest. */
    public void awaitRest() throws InterruptedException {
        CpuMeter meter;
        do {
            meter = site.newMeter();
            Thread.sleep(400);
        } while (meter.millis() > 30);
    }

    Map<String, Cost> costs() {
        return costs;
    }

    @Override
    public void close() throws IOException {
        stop();
        site.discard(directory, settings);
    }

    private static void repeat(Step step, int from, int to) throws Exception {
        for (int number = from; number < to; number++) {
            step.run(number);
        }
    }

    private void cpu(String row, Rule rule, Work work) throws Exception {
        measure(row, rule, "ms CPU", () -> {
            CpuMeter meter = site.newMeter();
            work.run();
            return meter.millis();
        });
    }

    private void measure(String row, Rule rule, String unit, Callable<Double> work) throws Exception {
        try (LiveHeap watch = new LiveHeap()) {
            heap = watch;
            double amount = work.call();
            costs.put(row, new Cost(rule, unit, amount, watch.sample()));
        }
    }
}
