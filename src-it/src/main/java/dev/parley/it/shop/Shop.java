package dev.parley.it.shop;

import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Build;
import dev.parley.it.server.Http;
import dev.parley.it.server.Installation;
import dev.parley.it.server.WildFly;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The sample shop, as its customers and its auditor see it. Thread-safe. */
final class Shop {
    static final String ORDERS = "/parley-shop/orders";

    private static final Pattern STEP = Pattern.compile("\\[shop] .*? Order (\\S+) +(\\S+) +(.*)\\R");

    /** A line of the shop's log. */
    record Step(String order, String service, String action) {
        boolean isVerdict() {
            return action.startsWith("CONFIRMED") || action.startsWith("REJECTED");
        }
    }

    private final WildFly server;
    private final Set<String> accepted = ConcurrentHashMap.newKeySet();

    /** Copies the two archives into the server, and starts it. */
    Shop(WildFly server) {
        this(server, Build.rar(), Build.shop());
    }

    private Shop(WildFly server, Path... archives) {
        this.server = server;
        server.copyIn(archives).start();
    }

    /** Installs the subsystem in a server of {@link Installation}'s, and starts that with the shop. */
    static Shop installedIn(WildFly server) {
        Installation.run(server, "install");
        return new Shop(server, Build.shop());
    }

    /** Places an order and returns its id. */
    String place(String sku, int quantity) {
        JsonObject order = Json.createObjectBuilder()
                .add("sku", sku)
                .add("quantity", quantity)
                .build();
        String id =
                json(Http.body(server.http().post(ORDERS, order.toString()))).getString("id");
        accepted.add(id);
        return id;
    }

    Set<String> accepted() {
        return Set.copyOf(accepted);
    }

    JsonObject order(String id) {
        return json(Http.body(server.http().get(ORDERS + "/" + id)));
    }

    /** Waits until the order is confirmed or rejected, and returns it. */
    JsonObject verdict(String id) {
        return await("the verdict on order " + id)
                .atMost(WildFly.PATIENCE)
                .until(() -> order(id), order -> Set.of("CONFIRMED", "REJECTED").contains(order.getString("status")));
    }

    /** Has four customers order books without pause, and kills the server under them after so many orders. */
    void killAfter(int orders) {
        int goal = accepted.size() + orders;
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<CompletableFuture<Void>> customers = Stream.generate(
                            () -> CompletableFuture.runAsync(this::orderUntilCutOff, threads))
                    .limit(4)
                    .toList();
            await(orders + " orders")
                    .atMost(WildFly.PATIENCE)
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> accepted.size() >= goal || customers.stream().anyMatch(Future::isDone));
            server.kill();
            customers.forEach(CompletableFuture::join);
        } finally {
            threads.shutdownNow();
        }
    }

    /** Every step that has been logged so far. */
    List<Step> steps() {
        return STEP.matcher(server.log())
                .results()
                .map(line -> new Step(line.group(1), line.group(2), line.group(3)))
                .toList();
    }

    /** What the database shows to be wrong or unfinished at this moment. */
    List<String> faults() {
        return ask("/faults", String.join("\n", accepted));
    }

    List<String> totals() {
        return ask("/totals", "");
    }

    static JsonObject json(String text) {
        try (JsonReader reader = Json.createReader(new StringReader(text))) {
            return reader.readObject();
        }
    }

    private void orderUntilCutOff() {
        try {
            while (server.isRunning()) {
                place("BOOK", 1);
            }
        } catch (UncheckedIOException cutOff) {
            // The order was not accepted. It may have been stored all the same, and the audit checks it if so.
        }
    }

    private synchronized List<String> ask(String path, String body) {
        if (!server.management().deployments().containsKey("ledger.war")) {
            server.management()
                    .deploy(ShrinkWrap.create(WebArchive.class, "ledger.war")
                            .addClasses(OrderAudit.class, OrderAuditServlet.class));
        }
        return Http.body(server.http().post("/ledger" + path, body)).lines().toList();
    }
}
