package dev.parley.admin.http;

import static dev.parley.admin.http.ServedShop.ADMIN;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AdmissionTest extends ApiTest {

    @Test
    void everyRouteNeedsATokenAndEveryRepairTheAdminOne() {
        assertThat(routes()).contains("/metrics", "/health", "/api/v1/views/messages", "/api/v1/repairs/end-dialogs");
        for (String route : routes()) {
            String method = route.contains("/repairs/") ? "POST" : "GET";
            for (String token : Arrays.asList(null, "", ADMIN + "0", ADMIN.substring(1))) {
                new RawHttpClient(shop, token).send(method, route, "").assertRefused(401, "token is missing or wrong");
            }
            if (method.equals("POST")) {
                reader.send(method, route, "{}", "Content-Type: application/json")
                        .assertRefused(403, "read-only");
                admin.get(route).assertRefused(405, "only POST");
                admin.send(method, route, "{}", "Content-Type: text/plain").assertRefused(415, "takes JSON");
            }
        }
    }

    @Test
    void theReadOnlyRoleSeesNothingThatQuotesABody() {
        String secret = "4111-1111-1111";
        UUID group = UUID.randomUUID();
        UUID parked = shop.park(group, secret);
        shop.broker.engine().repairs().skip(parked, shop.poisonOf(parked));
        shop.park(group, secret);
        shop.begin("//shop/Nowhere", group).send("//shop/Reserve", secret);
        shop.subscribe("News", "durable::cards", "card = '" + secret + "'");
        admin.repair("replay", "{'queue': 'DLQ', 'where': 'card = \\u0027" + secret + "\\u0027', 'dryRun': false}")
                .success();
        String message = "?id="
                + shop.views().skippedMessages().stream()
                        .findFirst()
                        .orElseThrow()
                        .id();
        reader.get("/api/v1/body" + message).assertRefused(403, "gets no body");
        Map<String, String> queries = Map.of(
                "/api/v1/message",
                message,
                "/api/v1/views/messages",
                "?queue=PaymentQueue&bodies=true",
                "/api/v1/views/transmission",
                "?bodies=true",
                "/api/v1/views/history",
                "?queue=PaymentQueue",
                "/api/v1/group",
                "?id=" + group);
        List<String> quoting = new ArrayList<>();

        for (String route : routes().stream()
                .filter(route -> !route.contains("/repairs/") && !route.endsWith("/body"))
                .toList()) {
            String path = route + queries.getOrDefault(route, "?");
            assertThat(reader.get(path).success()).as(path).doesNotContain(secret);
            if (route.contains("/views/")) {
                assertThat(reader.get(path + "&format=csv").success()).as(path).doesNotContain(secret);
            }
            if (admin.get(path).success().contains(secret)) {
                quoting.add(route.substring(route.lastIndexOf('/') + 1));
            }
        }

        assertThat(quoting)
                .contains(
                        "group",
                        "messages",
                        "transmission",
                        "parked-groups",
                        "skipped-messages",
                        "message",
                        "failed-messages",
                        "subscriptions");
    }

    @Test
    void otherSitesAndReboundNamesAreRefusedEvenWithTheToken() {
        admin.get("/health", "Origin: http://shop.example").assertRefused(403, "other sites");
        admin.get("/health", "Sec-Fetch-Site: same-site").assertRefused(403, "other sites");
        for (String host : List.of("shop.example", "127.0.0.1.shop.example", "localhost.shop.example:80", "")) {
            admin.get("/health", "Host: " + host).assertRefused(421, "only to localhost");
            admin.get("/", "Host: " + host).assertRefused(421, "only to localhost");
        }
        for (String host : List.of("localhost:1234", "[::1]:1234", "127.0.0.1")) {
            assertThat(admin.get("/health", "Host: " + host, "Origin: http://" + host)
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void theConsoleAloneIsServedWithoutAToken() {
        RawHttpClient anyone = new RawHttpClient(shop, null);

        assertThat(anyone.get("/", "Sec-Fetch-Site: cross-site").head())
                .contains(" 200 ", "default-src 'none'", "frame-ancestors 'none'", "nosniff")
                .doesNotContain("unsafe", "Access-Control");
        assertThat(anyone.get("/../Routes.class").status()).isEqualTo(401);
        assertThat(anyone.get("/%2e%2e/console/main.js").status()).isEqualTo(401);
    }
}
