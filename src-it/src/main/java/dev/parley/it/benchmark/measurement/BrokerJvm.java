package dev.parley.it.benchmark.measurement;

import dev.parley.it.server.Build;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a class in a JVM that has the broker on its class path, which the benchmark's own JVM has not. */
final class BrokerJvm {
    private BrokerJvm() {}

    /** Prints the JVM's output, and returns its exit status. Its key file is in {@code directory}. */
    static int run(Path directory, List<String> options, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=error");
        command.add("-Dparley.keyFile=" + directory.resolve("parley.key"));
        command.addAll(List.of("-cp", classPath(), main.getName()));
        command.addAll(List.of(arguments));
        Process jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
        try {
            jvm.getInputStream().transferTo(System.out);
            return jvm.waitFor();
        } finally {
            jvm.destroy();
        }
    }

    /** The command line's jar has the whole broker but its JMS provider. */
    private static String classPath() {
        return String.join(
                File.pathSeparator,
                Build.commandLine().toString(),
                Build.jar("jms").toString(),
                System.getProperty("java.class.path"));
    }
}
