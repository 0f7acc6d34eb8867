package dev.parley.galleon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A provisioned server or a bootable jar with the application, on the loopback interface. */
final class Server {
    private static final String HOST = "127.0.0.1";

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Path target;
    private final List<String> program;
    private int port;
    private int runs;

    private Server(Path target, List<String> program) {
        this.target = target;
        this.program = program;
    }

    static Server provisionedIn(Path target) {
        return new Server(
                target, List.of(target.resolve("server/bin/standalone.sh").toString()));
    }

    /** A jar that is killed leaves its directory behind, so that is in {@code target} too. */
    static Server bootableIn(Path target) throws IOException {
        return new Server(
                target,
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djava.io.tmpdir=" + Files.createDirectories(target.resolve("tmp")),
                        "-jar",
                        target.resolve("post-bootable.jar").toString()));
    }

    /** Does not wait for the boot. */
    Command launch(Map<String, String> variables, String... arguments) throws IOException {
        List<String> words = new ArrayList<>(program);
        try (ServerSocket http = freePort();
                ServerSocket management = freePort()) {
            port = http.getLocalPort();
            words.addAll(List.of(
                    "-Djboss.bind.address=" + HOST,
                    "-Djboss.bind.address.management=" + HOST,
                    "-Djboss.http.port=" + port,
                    "-Djboss.management.http.port=" + management.getLocalPort()));
        }
        words.addAll(List.of(arguments));
        Map<String, String> environment = new HashMap<>(variables);
        environment.putAll(UserProject.ENVIRONMENT);
        return new Command(words, environment, target.resolve("run-" + ++runs + ".log"));
    }

    static void awaitBoot(Command run) throws IOException {
        // WFLYSRV0025 ends a boot without errors, and WFLYSRV0026 one with errors.
        run.awaitOutput("services are lazy, passive or on-demand");
        assertThat(run.output()).contains("WFLYSRV0025");
    }

    CompletableFuture<HttpResponse<String>> request(String path) {
        URI uri = URI.create("http://" + HOST + ":" + port + "/post/" + path);
        return client.sendAsync(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofString());
    }

    String call(String path) {
        HttpResponse<String> response = request(path).join();
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
        return response.body();
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
