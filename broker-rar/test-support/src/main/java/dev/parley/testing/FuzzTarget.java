package dev.parley.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The base of the fuzz tests, each of which feeds inputs to one parser. Every build replays the seeds, and the inputs
 * in {@code src/test/fuzz/CLASS} that once crashed the parser. The stress profile also runs Jazzer. That needs a JVM of
 * its own, because Jazzer instruments the JVM that it runs in, and exits it.
 */
public abstract class FuzzTarget {

    private static final int SECONDS = Integer.getInteger("fuzz.seconds", 60);
    private static final long FEWEST_EXECUTIONS = 1000;
    private static final Pattern EXECUTIONS = Pattern.compile("stat::number_of_executed_units: (\\d+)");

    /** The target that Jazzer feeds. It is set only in Jazzer's JVM. */
    private static FuzzTarget driven;

    /** A directory for the target's own files. */
    @TempDir
    protected Path scratch;

    /** Inputs that the parser accepts. */
    protected abstract List<byte[]> seeds() throws Exception;

    /** Parses the input, and returns false if the parser refuses it in its usual way. Any exception is a fault. */
    protected abstract boolean accepts(byte[] input) throws Exception;

    /** How many bytes one input may allocate. */
    protected long allowance(int length) {
        return (1 << 20) + 2000L * length;
    }

    /** Whether Jazzer has instrumented the code. Its hooks allocate memory too. */
    protected final boolean isInstrumented() {
        return driven != null;
    }

    public static void fuzzerInitialize(String[] arguments) throws Exception {
        Constructor<?> constructor = Class.forName(arguments[0]).getDeclaredConstructor();
        constructor.setAccessible(true);
        driven = (FuzzTarget) constructor.newInstance();
        driven.scratch = Path.of(System.getProperty("java.io.tmpdir"));
        // Jazzer instruments classes as they load. Load them now, so that this does not use up the fuzzing time.
        for (byte[] seed : driven.seeds()) {
            driven.accepts(seed);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        driven.check(input);
    }

    @Test
    final void seedsAreAcceptedAndPastCrashesStayMended() throws Exception {
        for (byte[] seed : seeds()) {
            assertThat(accepts(seed))
                    .as("seed %s is accepted", new String(seed, ISO_8859_1))
                    .isTrue();
        }
        for (byte[] crash : pastCrashes()) {
            check(crash);
        }
    }

    @Test
    @Tag("stress")
    final void fuzzingFindsNothing() throws Exception {
        Path corpus = Files.createDirectory(scratch.resolve("corpus"));
        for (byte[] input :
                Stream.concat(seeds().stream(), pastCrashes().stream()).toList()) {
            Files.write(Files.createTempFile(corpus, "seed", ""), input);
        }
        Path findings = Files.createDirectories(
                        Path.of("target", "fuzz", getClass().getSimpleName()))
                .toAbsolutePath();
        Path log = findings.resolve("jazzer.log");
        Process jazzer = new ProcessBuilder(command(corpus, findings))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            jazzer.waitFor();
        } finally {
            jazzer.destroyForcibly();
        }
        String output = Files.readString(log, ISO_8859_1);
        assertThat(jazzer.exitValue() == 0 && !output.contains("== Java Exception"))
                .as("Jazzer found nothing. See %s, and keep each input beside it in %s", log, crashDirectory())
                .isTrue();
        Matcher executions = EXECUTIONS.matcher(output);
        assertThat(executions.find()).as("%s counts the executions", log).isTrue();
        assertThat(Long.parseLong(executions.group(1))).as("executions").isGreaterThan(FEWEST_EXECUTIONS);
        System.out.printf("%s: %s executions in %d s%n", getClass().getSimpleName(), executions.group(1), SECONDS);
    }

    private List<String> command(Path corpus, Path findings) {
        return ChildJvm.command(
                List.of(
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-Djava.io.tmpdir=" + scratch),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + FuzzTarget.class.getName(),
                "--target_args=" + getClass().getName(),
                "--instrumentation_includes=dev.parley.**",
                "--custom_hook_includes=dev.parley.**",
                "--reproducer_path=" + scratch,
                "--keep_going=20",
                "-seed=" + Integer.getInteger("fuzz.seed", 1),
                "-max_total_time=" + SECONDS,
                "-timeout=30", // The heap has a limit of its own. libFuzzer's would count the peak memory of the JVM
                // that starts it.
                "-rss_limit_mb=0",
                "-print_final_stats=1",
                "-artifact_prefix=" + findings + "/",
                corpus.toString());
    }

    private void check(byte[] input) throws Exception {
        long allowed = allowance(input.length);
        // The first run may have allocated memory to load classes, so only a second run can fail the test.
        if (allocatedFor(input) > allowed) {
            assertThat(allocatedFor(input))
                    .as("bytes allocated for %d of input", input.length)
                    .isLessThanOrEqualTo(allowed);
        }
    }

    private long allocatedFor(byte[] input) throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        accepts(input);
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private List<byte[]> pastCrashes() throws IOException {
        List<byte[]> inputs = new ArrayList<>();
        if (Files.isDirectory(crashDirectory())) {
            try (Stream<Path> files = Files.list(crashDirectory())) {
                for (Path file : files.sorted().toList()) {
                    inputs.add(Files.readAllBytes(file));
                }
            }
        }
        return inputs;
    }

    private Path crashDirectory() {
        return Path.of("src", "test", "fuzz", getClass().getSimpleName());
    }
}
