package dev.parley.it.portability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Build;
import dev.parley.it.server.Ports;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Payara Server, with a copy of its stock domain. */
final class PayaraServer implements Server {
    private final Path home;
    private final Path directory;
    private final Path domain;
    private final Ports ports = Ports.reserve();
    private Map<String, String> environment = Map.of();
    private ProcessTree process;

    PayaraServer(String name, Path home) {
        this.home = home;
        directory = ServerFiles.emptyDirectory(name);
        domain = directory.resolve("domain1");
    }

    @Override
    public void install(Setup setup) throws IOException {
        ServerFiles.copyTree(home.resolve("glassfish/domains/domain1"), domain);
        PayaraDomain.confine(domain.resolve("config/domain.xml"), ports);
        Files.copy(Build.rar(), directory.resolve("parley.rar"));
        ServerFiles.export(setup.driver(), domain.resolve("lib"));
        ServerFiles.export(
                setup.application()
                        .addAsWebInfResource(
                                getClass().getPackage(), "payara/glassfish-ejb-jar.xml", "glassfish-ejb-jar.xml"),
                directory);
        environment = setup.environment();
        start();

        run(ServerFiles.resource("payara/parley.asadmin"));
        stop();
        start();

        run(ServerFiles.resource("payara/application.asadmin")
                .formatted(setup.database().replace(":", "\\\\:")));
    }

    @Override
    public void start() {
        long before = boots();
        process = asadmin("console.log", "start-domain", "--verbose", "--domaindir", directory.toString());
        await("the boot of Payara")
                .atMost(WildFly.PATIENCE)
                .failFast(() -> !process.isAlive())
                .until(() -> boots() > before);
    }

    @Override
    public void stop() {
        asadmin("asadmin.log", "stop-domain", "--domaindir", directory.toString())
                .awaitExit();
        process.awaitExit();
    }

    @Override
    public void kill() {
        process.kill();
    }

    @Override
    public int httpPort() {
        return ports.http();
    }

    @Override
    public Path store() {
        return domain.resolve("parley");
    }

    @Override
    public String log() {
        return ServerFiles.read(directory.resolve("console.log"));
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
    }

    private long boots() {
        return process == null
                ? 0
                : log().lines().filter(line -> line.contains("startup time")).count();
    }

    private void run(String commands) throws IOException {
        Files.writeString(directory.resolve("commands.asadmin"), commands);
        asadmin("asadmin.log", "multimode", "--file", "commands.asadmin").awaitExit();
        assertThat(ServerFiles.read(directory.resolve("asadmin.log"))).doesNotContain(" failed");
    }

    private ProcessTree asadmin(String log, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + directory,
                "-jar",
                home.resolve("glassfish/lib/client/appserver-cli.jar").toString(),
                "--host=127.0.0.1",
                "--port=" + ports.management()));
        command.addAll(List.of(arguments));
        return new ProcessTree(command, environment, directory.resolve(log));
    }
}
