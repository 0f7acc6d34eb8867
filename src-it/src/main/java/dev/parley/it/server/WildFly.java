package dev.parley.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jspecify.annotations.Nullable;
import org.wildfly.core.launcher.StandaloneCommandBuilder;

/**
 * A stock WildFly in a process of its own, on this JVM's Java, with its own directory and loopback ports.
 *
 * <p>Open it in a try-with-resources, set it up, then {@link #start()} it. After a {@link #kill()}, a {@link #stop()} or
 * a crash it starts again on the same data and ports, with whatever settings have been changed meanwhile.
 */
public final class WildFly implements AutoCloseable {
    /** The limit of every wait. It is only ever reached by a failure. */
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    static final String HOST = "127.0.0.1";

    /** Short-lived servers boot much sooner without the optimising compiler. */
    static final List<String> JVM_OPTIONS =
            List.of("-Xms256m", "-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private final Path home;
    private final Path directory;
    private final Ports ports = Ports.reserve();
    private final Management management = new Management(ports.management());
    private final Http http = new Http(ports.http());
    private final Map<String, String> properties = new LinkedHashMap<>();
    private final Map<String, String> environment = new LinkedHashMap<>();
    private List<String> jvmOptions = JVM_OPTIONS;
    private String configuration = "standalone-full.xml";
    private @Nullable ServerProcess process;

    /** A server that is not running yet, in a fresh {@code target/servers/name}. */
    public WildFly(String name) {
        this(name, Build.wildFly());
    }

    /** As {@link #WildFly(String)}, from another distribution. */
    public WildFly(String name, Path home) {
        this.home = home;
        directory = BaseDirectory.create(name, home);
    }

    /** Picks a stock configuration other than {@code standalone-full.xml}. */
    public WildFly configuration(String file) {
        configuration = file;
        return this;
    }

    /** Uses a configuration that is not one of the distribution's. */
    public WildFly configuration(URL file) {
        try (InputStream content = file.openStream()) {
            Files.copy(content, directory.resolve("configuration/own.xml"));
            return configuration("own.xml");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sets a system property from the next start on. */
    public WildFly property(String name, Object value) {
        properties.put(name, value.toString());
        return this;
    }

    public WildFly withoutProperty(String name) {
        properties.remove(name);
        return this;
    }

    /** Replaces the environment variables that the server has besides this JVM's, from the next start on. */
    public WildFly environment(Map<String, String> variables) {
        environment.clear();
        environment.putAll(variables);
        return this;
    }

    /** Replaces the heap and compiler options. */
    public WildFly jvmOptions(String... options) {
        jvmOptions = List.of(options);
        return this;
    }

    /** Runs transaction recovery every five seconds instead of every two minutes. */
    public WildFly fastRecovery() {
        return property("RecoveryEnvironmentBean.periodicRecoveryPeriod", 4)
                .property("RecoveryEnvironmentBean.recoveryBackoffPeriod", 1)
                .property("JTAEnvironmentBean.orphanSafetyInterval", 2000);
    }

    /** Copies files into {@code deployments}, as a user would. A running server is better served by {@link Management}. */
    public WildFly copyIn(Path... files) {
        try {
            for (Path file : files) {
                Files.copy(file, deployment(file.getFileName().toString()), StandardCopyOption.REPLACE_EXISTING);
            }
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public WildFly copyIn(Archive<?> archive) {
        archive.as(ZipExporter.class).exportTo(deployment(archive.getName()).toFile(), true);
        return this;
    }

    /** Starts the server and waits until it has booted. Fails if a deployment did. */
    public WildFly start() {
        launch();
        await("the boot of " + this)
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(250))
                .until(this::hasBooted);
        Map<String, String> deployments = management.deployments();
        if (deployments.containsValue("FAILED")) {
            throw new IllegalStateException("A deployment failed: " + deployments + "\n" + log());
        }
        return this;
    }

    /** Starts the server without waiting, for a boot that is meant to fail or crash. */
    public void launch() {
        if (isRunning()) {
            throw new IllegalStateException(this + " is already running");
        }
        StandaloneCommandBuilder command = StandaloneCommandBuilder.of(home)
                .setJavaHome(System.getProperty("java.home"))
                .setBaseDirectory(directory)
                .setServerConfiguration(configuration)
                .setJavaOptions(jvmOptions)
                .addJavaOptions(
                        ports.jvmOption(), "-Djava.net.preferIPv4Stack=true", "-Dorg.jboss.logmanager.nocolor=true");
        properties.forEach((name, value) -> command.addJavaOption("-D" + name + "=" + value));
        process = new ServerProcess(command.build(), environment, console());
    }

    /** Ends the process as {@code kill -9} does, and waits until it has gone. */
    public void kill() {
        process().kill();
        awaitExit();
    }

    /** Shuts the server down in good order, and waits until it has gone. */
    public void stop() {
        process().terminate();
        awaitExit();
    }

    /** Waits for the process to end, and returns its exit code. */
    public int awaitExit() {
        return process().awaitExit();
    }

    public boolean isRunning() {
        return process != null && process.isAlive();
    }

    public long pid() {
        return process().pid();
    }

    public Management management() {
        return management;
    }

    /** Runs commands in WildFly's own CLI, and returns what it prints. */
    public String cli(String commands) {
        return Cli.run(commands, ports.management(), directory);
    }

    /** Runs a diagnostic command of the JDK in the server's JVM, and returns what it prints. */
    public List<String> jcmd(String... command) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        try {
            return new ProcessBuilder(jcmd, String.valueOf(pid()), String.join(" ", command))
                    .start()
                    .inputReader(UTF_8)
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The management port, which has the health checks. */
    public Http managementHttp() {
        return new Http(ports.management());
    }

    public int amqpPort() {
        return ports.amqp();
    }

    public Http http() {
        return http;
    }

    /** The base directory, which holds {@code data}, {@code deployments} and {@code log}. */
    public Path directory() {
        return directory;
    }

    /** All that the server has printed, over all its runs. */
    public String log() {
        try {
            return process == null ? "" : new String(Files.readAllBytes(console()), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
    }

    @Override
    public String toString() {
        return "WildFly in " + directory;
    }

    private boolean hasBooted() {
        if (!isRunning()) {
            throw new IllegalStateException(this + " exited while booting:\n" + log());
        }
        try {
            return management.read("/", "server-state").asString().equals("running")
                    && management.read("/", "suspend-state").asString().equals("RUNNING");
        } catch (UncheckedIOException | Management.Refused stillBooting) {
            return false;
        }
    }

    private ServerProcess process() {
        return requireNonNull(process, () -> this + " was never started");
    }

    private Path console() {
        return directory.resolve("console.log");
    }

    private Path deployment(String name) {
        return directory.resolve("deployments").resolve(name);
    }
}
