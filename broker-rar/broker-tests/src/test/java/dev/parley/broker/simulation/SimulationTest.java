package dev.parley.broker.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import jakarta.jms.JMSException;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationTest {

    @TempDir
    Path directory;

    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void theGuaranteesHoldWhateverHappens() {
        Long only = Long.getLong("simulation.seed");
        (only != null ? LongStream.of(only) : LongStream.range(0, 10)).forEach(this::simulate);
    }

    @Test
    void aSeedReplaysExactly() {
        assertThat(simulate(3)).isEqualTo(simulate(3)).isNotEqualTo(simulate(4));
    }

    @Test
    @Tag("stress")
    void theyHoldForTenThousandSeeds() {
        long first = Long.getLong("simulation.first", 0);
        assertThat(LongStream.range(first, first + Long.getLong("simulation.seeds", 10_000))
                        .parallel()
                        .mapToObj(seed -> catchThrowable(() -> simulate(seed)))
                        .filter(Objects::nonNull)
                        .map(failure -> failure.getMessage() + " " + failure.getCause()))
                .isEmpty();
    }

    private List<String> simulate(long seed) {
        Path own = directory.resolve("run" + runs.incrementAndGet());
        try (Simulation simulation = new Simulation(seed, own, UnaryOperator.identity())) {
            try {
                simulation.run();
                return simulation.trace;
            } catch (Exception | AssertionError e) {
                System.out.println(String.join("\n", simulation.trace));
                throw new AssertionError(
                        "Seed %1$d fails. Replay it with -Dtest=SimulationTest -Dsimulation.seed=%1$d. Its steps are in the test's output."
                                .formatted(seed),
                        e);
            }
        } catch (JMSException e) {
            throw new AssertionError("Seed " + seed + " cannot start.", e);
        } finally {
            delete(own.toFile());
        }
    }

    private static void delete(File file) {
        Stream.of(file.isDirectory() ? file.listFiles() : new File[0]).forEach(SimulationTest::delete);
        assertThat(file.delete()).isTrue();
    }
}
