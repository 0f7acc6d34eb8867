package dev.parley.it.portability;

import dev.parley.it.portability.app.Ledger;
import dev.parley.it.portability.app.Listener;
import dev.parley.it.portability.app.Sending;
import dev.parley.it.server.Http;
import dev.parley.it.server.WildFly;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The suite's application, as a test calls it. */
final class Application {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI root;
    private final List<String> replies = new ArrayList<>();

    Application(int port) {
        root = URI.create("http://127.0.0.1:" + port + "/orders/");
    }

    /** It names nothing of any server's. */
    static WebArchive archive() {
        return ShrinkWrap.create(WebArchive.class, "orders.war")
                .addPackage(Ledger.class.getPackage())
                .addAsResource(Application.class.getPackage(), "parley.sql", "META-INF/parley.sql")
                .addAsWebInfResource(EmptyAsset.INSTANCE, "beans.xml");
    }

    /** Completes with the outcome of the sender's transaction. */
    CompletableFuture<String> send(Listener listener, String name, Sending sending) {
        return post("requests?listener=%s&name=%s&sending=%s".formatted(listener, name, sending));
    }

    /** Sends a note, a remark and a note together, and returns their dialog. */
    String tell() {
        return post("conversation").join();
    }

    void end(String dialog) {
        post("conversation?end=" + dialog).join();
    }

    /** Every reply that has come so far whose request's name starts so. */
    List<String> replies(String prefix) {
        replies.addAll(lines("replies"));
        return replies.stream().filter(reply -> reply.startsWith(prefix)).toList();
    }

    /** The ids of the broker's prepared branches. */
    List<String> branches() {
        return lines("branches");
    }

    /** The broker's prepared branches, waiting requests and failed messages. */
    List<String> unfinished() {
        return lines("unfinished");
    }

    private List<String> lines(String path) {
        return post(path).join().lines().toList();
    }

    private CompletableFuture<String> post(String path) {
        HttpRequest request = HttpRequest.newBuilder(root.resolve(path))
                .timeout(WildFly.PATIENCE)
                .POST(BodyPublishers.noBody())
                .build();
        return client.sendAsync(request, BodyHandlers.ofString()).thenApply(Http::body);
    }
}
