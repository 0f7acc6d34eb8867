package dev.parley.it.shop;

import dev.parley.it.server.Http;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** Parley's console in a server, on a free port and with a fresh admin token. */
public final class Console {
    private static final Pattern ADDRESS = Pattern.compile("Parley's console is at (\\S+)");

    private final WildFly server;
    private final String token = UUID.randomUUID().toString();

    /** Switches it on from the server's next start. The token stays off the command line, which others can read. */
    public Console(WildFly server) {
        this.server = server;
        server.property("parley.httpPort", 0).environment(Map.of("PARLEY_HTTP_ADMIN_TOKEN", token));
    }

    /** As of the server's latest start. */
    URI address() {
        return ADDRESS.matcher(server.log())
                .results()
                .reduce((earlier, later) -> later)
                .map(line -> URI.create(line.group(1)))
                .orElseThrow(() -> new IllegalStateException("The console has not started in " + server));
    }

    /** The body of a page or a view, which must be a success. */
    public String get(String path) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(address().resolve(path)));
    }

    /** Posts JSON to a route, which must succeed. */
    String post(String path, String json) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(address().resolve(path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return Http.body(HttpClient.newHttpClient()
                .send(
                        request.header("Authorization", "Bearer " + token).build(),
                        HttpResponse.BodyHandlers.ofString()));
    }

    String token() {
        return token;
    }
}
