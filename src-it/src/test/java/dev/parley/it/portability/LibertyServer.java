package dev.parley.it.portability;

import dev.parley.it.portability.producers.ParleyProducers;
import dev.parley.it.server.Build;
import dev.parley.it.server.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Open Liberty. With these features it listens only for HTTP. */
final class LibertyServer implements Server {
    private final Path home;
    private final Path user;
    private final Path directory;
    private final int port = Ports.reserve().http();
    private final Map<String, String> environment = new HashMap<>();
    private ProcessTree process;

    LibertyServer(String name, Path home) {
        this.home = home;
        user = ServerFiles.emptyDirectory(name);
        directory = user.resolve("servers/defaultServer");
    }

    @Override
    public void install(Setup setup) throws IOException {
        Files.createDirectories(directory);
        Files.writeString(directory.resolve("server.xml"), ServerFiles.resource("liberty/server.xml"));
        Files.write(
                directory.resolve("bootstrap.properties"),
                List.of("port=" + port, "database=" + setup.database(), "command.port=-1"));
        Files.write(directory.resolve("jvm.options"), List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        Files.copy(Build.rar(), directory.resolve("parley.rar"));
        ServerFiles.export(setup.driver(), directory);
        ServerFiles.export(setup.application().addClass(ParleyProducers.class), directory);
        environment.putAll(setup.environment());
        environment.put("WLP_USER_DIR", user.toString());
        start();
    }

    @Override
    public void start() {
        process = new ProcessTree(List.of("sh", home.resolve("bin/server").toString(), "run"), environment, console());
    }

    @Override
    public void stop() {
        process.terminate();
    }

    @Override
    public void kill() {
        process.kill();
    }

    @Override
    public int httpPort() {
        return port;
    }

    @Override
    public Path store() {
        return directory.resolve("parley");
    }

    @Override
    public String log() {
        return ServerFiles.read(console());
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
    }

    private Path console() {
        return user.resolve("console.log");
    }
}
