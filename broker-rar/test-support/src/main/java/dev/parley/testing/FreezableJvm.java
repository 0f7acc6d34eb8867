package dev.parley.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;

/** A child JVM that can be suspended with its sockets still open, like a process on a paused machine. */
public final class FreezableJvm implements AutoCloseable {

    private static final String REPORT = "report: ";

    private final Process process;
    private final BufferedReader output;

    public FreezableJvm(Class<?> main, String... arguments) throws IOException {
        process = new ProcessBuilder(ChildJvm.command(List.of("-XX:TieredStopAtLevel=1"), main.getName(), arguments))
                .redirectErrorStream(true)
                .start();
        output = process.inputReader(UTF_8);
    }

    /** Called in the child JVM, to tell the parent something. */
    public static void report(Object what) {
        System.out.println(REPORT + what);
    }

    /** Called in the child JVM. Returns once the child has been resumed, or its parent has exited. */
    public static void awaitThaw() {
        try {
            int unused = System.in.read();
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    public String nextReport() throws IOException {
        StringBuilder other = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(REPORT)) {
                return line.substring(REPORT.length());
            }
            other.append(line).append('\n');
        }
        throw new IllegalStateException("The child has ended:\n" + other);
    }

    public void freeze() throws IOException {
        signal("STOP");
    }

    public void thaw() throws IOException {
        signal("CONT");
        process.getOutputStream().close();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private void signal(String name) throws IOException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
        assertThat(kill.onExit().join().exitValue()).isZero();
    }
}
