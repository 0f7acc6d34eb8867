package dev.parley.broker.disk;

import dev.parley.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Runs programs under {@code strace}, which shows their system calls and can make them fail. It needs no privilege. */
public final class Strace {

    /** A system call, with the lines of the trace at which it began and returned. */
    record Call(String text, int began, int returned) {

        boolean writes(Path file) {
            return text.startsWith("pwrite64(") && isOn(file);
        }

        boolean syncs(Path file) {
            return text.matches("f(data)?sync\\(.*= 0.*") && isOn(file);
        }

        private boolean isOn(Path file) {
            return text.contains("<" + file + ">");
        }
    }

    /** How a program ended, and what it printed. */
    public record Ending(int status, String output) {}

    private Strace() {}

    static List<String> command(List<String> options) {
        return Stream.concat(Stream.of("strace", "-f", "-qq", "-e", "signal=none"), options.stream())
                .toList();
    }

    /** Runs a class's main method in a new JVM. Its first argument is the scratch directory, which also gets the trace. */
    public static Ending java(Path scratch, List<String> options, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(command(options));
        command.addAll(List.of("-o", scratch.resolve("trace").toString()));
        command.addAll(ChildJvm.command(
                List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Dorg.sqlite.tmpdir=" + scratch),
                main.getName(),
                scratch.toString()));
        command.addAll(List.of(arguments));
        Path output = scratch.resolve("output");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            return new Ending(process.waitFor(), Files.readString(output));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    /** For a main method: ends the JVM as a crash would, with status 0 if the work threw nothing. */
    @SuppressWarnings("CatchAndPrintStackTrace") // The output is how the test learns of it.
    static void haltAfter(ThrowingCallable work) {
        try {
            work.call();
            Runtime.getRuntime().halt(0);
        } catch (Throwable e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    /** The calls in the order in which they returned. One that others overlap has two lines in the trace. */
    static List<Call> calls(Path scratch) throws IOException {
        List<String> lines = Files.readAllLines(scratch.resolve("trace"));
        Map<String, Call> unfinished = new HashMap<>();
        List<Call> calls = new ArrayList<>();
        for (int at = 0; at < lines.size(); at++) {
            String[] threadAndText = lines.get(at).split(" +", 2);
            String text = threadAndText[1];
            if (text.endsWith("<unfinished ...>")) {
                unfinished.put(threadAndText[0], new Call(text, at, at));
            } else if (text.startsWith("<...")) {
                Call start = unfinished.remove(threadAndText[0]);
                calls.add(new Call(start.text() + text, start.began(), at));
            } else {
                calls.add(new Call(text, at, at));
            }
        }
        return calls;
    }
}
