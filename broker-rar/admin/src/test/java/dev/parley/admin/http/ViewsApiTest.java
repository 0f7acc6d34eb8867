package dev.parley.admin.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ViewsApiTest extends ApiTest {

    @Test
    void messagesComeAPageAtATimeAndTheirBodiesOnlyWhenAskedFor() {
        Dialog dialog = shop.reserve("één", "x".repeat(20_000));
        dialog.send("//shop/Reserve", new byte[] {(byte) 0xC3, 0x28, 1});
        shop.reserve("another");
        String view = "/api/v1/views/messages?queue=InventoryQueue&size=2&conversation=" + dialog.conversationId();

        RawHttpClient.Answer first = admin.get(view + "&bodies=true");
        RawHttpClient.Answer second =
                admin.get(view + "&bodies=true&after=" + first.json().get("next"));

        assertThat(first.list("rows"))
                .extracting("body")
                .containsExactly(
                        Map.of("text", "één", "truncated", false),
                        Map.of("text", "x".repeat(16_384), "truncated", true));
        assertThat(second.list("rows")).extracting("body").containsExactly(Map.of("hex", "c32801", "truncated", false));
        assertThat(admin.get(view).list("rows"))
                .extracting("size", "body")
                .containsExactly(tuple(5L, null), tuple(20_000L, null));
    }

    @Test
    void wrongArgumentsAreNamed() {
        admin.get("/api/v1/views/messages").assertRefused(400, "'queue' is missing");
        admin.get("/api/v1/views/messages?queue=Nowhere").assertRefused(400, "Nowhere");
        admin.get("/api/v1/views/endpoints?grup=1").assertRefused(400, "'grup' is unknown");
        admin.get("/api/v1/views/endpoints?group=1-2-3-4-5").assertRefused(400, "8-4-4-4-12");
        admin.get("/api/v1/views/endpoints?service=").assertRefused(400, "'service' is blank");
        admin.get("/api/v1/views/endpoints?size=1&size=2").assertRefused(400, "'size' is repeated");
        admin.get("/api/v1/views/endpoints?after=x").assertRefused(400, "names no page");
        admin.get("/api/v1/group?id=" + UUID.randomUUID()).assertRefused(404, "no conversation group");
    }

    @Test
    void noTextInACsvFileCanStartAFormula() {
        for (String name : List.of("=1+1", " @SUM(A1)", "a;-2", "say \"hi\", b-c")) {
            shop.execute("CREATE MESSAGE TYPE [" + name + "]");
        }

        assertThat(reader.get("/api/v1/views/message-types?format=csv").success())
                .startsWith("\uFEFFname,validation,schemaCollection\r\n")
                .contains(
                        "\n\"'=1+1\",\"NONE\",\r\n", "\n\"' @SUM(A1)\",", "\n\"a;'-2\",", "\n\"say \"\"hi\"\", b-c\",");
    }

    @Test
    void aGroupIsGivenWithBothSidesOfItsDialogsUpToABound() {
        Dialog dialog = shop.reserve("book");
        String path = "/api/v1/group?id=" + dialog.groupId();

        assertThat(admin.get(path).list("endpoints"))
                .extracting("service")
                .containsExactly("//shop/Orders", "//shop/Inventory");
        assertThat(admin.get(path).list("messages"))
                .extracting("status", "body.text")
                .containsExactly(tuple("RETAINED_SENT", "book"), tuple("READY", "book"));
        assertThat(admin.get(path).json()).containsEntry("truncated", false);

        shop.session.begin();
        IntStream.range(0, 150).forEach(more -> dialog.send("//shop/Reserve", "more"));
        shop.session.commit();

        assertThat(admin.get(path).list("messages")).hasSize(200);
        assertThat(admin.get(path).json()).containsEntry("truncated", true);
    }

    @Test
    void depthAgeAndRateAreGivenOverTime() {
        reader.rows("load");
        shop.reserve("a", "b", "c", "d", "e", "f", "g", "h", "i", "j");
        shop.session.receive("InventoryQueue").top(4).messages();
        shop.advance(Duration.ofSeconds(100));

        List<Map<String, Object>> history = reader.rows("history?queue=inventoryqueue");

        Map<String, Object> now = history.get(history.size() - 1);
        assertThat(history.get(0)).containsEntry("depth", 0L);
        assertThat(now).containsEntry("depth", 6L);
        assertThat((Long) now.get("oldestAgeMillis")).isGreaterThanOrEqualTo(100_000);
        assertThat(((Number) now.get("arrivalsPerSecond")).doubleValue()).isBetween(0.06, 0.1);
        assertThat(((Number) now.get("departuresPerSecond")).doubleValue()).isBetween(0.02, 0.04);
        assertThat(reader.get("/metrics").success()).containsPattern("parley_queue_messages\\{.*InventoryQueue.*} 6");
    }

    @Test
    void theManualNamesEveryRouteAndColumn() throws IOException {
        String manual = Files.readString(Path.of("../../docs/reference/http-api.md"));

        for (String route : routes()) {
            String name = route.replaceFirst("/api/v1/(views|repairs)/", "");
            assertThat(manual).containsPattern("`(GET )?" + name + "[`?]");
            if (route.contains("/views/")) {
                String filter = Set.of("messages", "history").contains(name) ? "&queue=OrderQueue" : "";
                String columns = admin.get(route + "?format=csv" + filter)
                        .success()
                        .lines()
                        .findFirst()
                        .orElseThrow();
                assertThat(manual)
                        .contains(Stream.of(columns.substring(1).split(","))
                                .map(column -> "`" + column + "`")
                                .toList());
            }
        }
    }

    @Test
    void aMessageIsFoundByItsPlaceUntilItLeavesIt() {
        shop.reserve("first", "second");
        Object handle = admin.rows("messages?queue=InventoryQueue").get(0).get("handle");
        String place = "?handle=" + handle + "&status=READY&sequence=";

        RawHttpClient.Answer body = admin.get("/api/v1/body" + place + "1&length=3");

        assertThat(body.success()).isEqualTo("sec");
        assertThat(body.head()).contains("application/octet-stream", "attachment", "nosniff");
        admin.get("/api/v1/message" + place + "1&id=" + handle).assertRefused(400, "either by 'id'");
        shop.session.receive("InventoryQueue").top(1).messages();
        admin.get("/api/v1/message" + place + "0").assertRefused(404, "no longer there");
    }

    @Test
    void onlyAValidTraceparentGivesATraceId() {
        String id = "4bf92f3577b34da6a3ce929d0e0e4736";
        String rest = "-00f067aa0ba902b7-01";
        Dialog dialog = shop.reserve();
        Stream.of(
                        "00-" + id + rest,
                        "01-" + id + rest + "-more",
                        "00-" + id + rest + "-more",
                        "ff-" + id + rest,
                        "00-" + "0".repeat(32) + rest,
                        "00-../" + id.substring(3) + rest)
                .forEach(header ->
                        dialog.send(OutgoingMessage.of("//shop/Reserve").withHeader("traceparent", header)));

        assertThat(admin.rows("messages?queue=InventoryQueue"))
                .extracting("traceId")
                .containsExactly(id, id, null, null, null, null);
    }

    @Test
    void filteredEndpointsAndFailedMessagesComeInFullPagesWithNoneMissed() {
        IntStream.range(0, 5).forEach(i -> shop.reserve("open"));
        shop.failMail("Down 1", "Other", "Down 2", "Down 3");

        assertThat(pages("endpoints?size=2&state=conversing&farService=//shop/Orders", "handle"))
                .satisfies(pages ->
                        assertThat(pages.stream().flatMap(List::stream)).doesNotHaveDuplicates())
                .extracting(List::size)
                .containsExactly(2, 2, 1);
        assertThat(pages(
                        "failed-messages?size=2&queue=mailqueue&cause="
                                + admin.rows("failures").get(0).get("causeId"),
                        "id"))
                .satisfies(pages ->
                        assertThat(pages.stream().flatMap(List::stream)).doesNotHaveDuplicates())
                .extracting(List::size)
                .containsExactly(2, 1);
    }

    @Test
    void aSubscriptionsMessagesAreCountedUpToALimit() {
        shop.subscribe(
                "Prices",
                "durable::all",
                "",
                IntStream.range(0, 600).mapToObj(String::valueOf).toArray(String[]::new));

        assertThat(reader.rows("subscriptions?countUpTo=600"))
                .extracting("depth", "complete")
                .containsExactly(tuple(600L, true));
        assertThat(reader.rows("subscriptions?countUpTo=599"))
                .extracting("depth", "complete")
                .containsExactly(tuple(599L, false));
        assertThat(reader.rows("subscriptions?topic=News")).isEmpty();
    }

    private List<List<Object>> pages(String view, String column) {
        List<List<Object>> pages = new ArrayList<>();
        Object next = null;
        do {
            RawHttpClient.Answer page = admin.get("/api/v1/views/" + view + (next == null ? "" : "&after=" + next));
            pages.add(page.list("rows").stream().map(row -> row.get(column)).toList());
            next = page.json().get("next");
        } while (next != null);
        return pages;
    }
}
