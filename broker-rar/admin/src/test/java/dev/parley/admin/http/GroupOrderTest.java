package dev.parley.admin.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The steps of a group's diagram. */
class GroupOrderTest extends ApiTest {

    @Test
    void aRequestThatIsNoLongerStoredComesBeforeItsReply() {
        shop.execute("ALTER QUEUE OrderQueue WITH RETENTION = OFF");
        Dialog order = shop.reserve("request");
        received().send("//shop/Reserved", "reply");
        assertThat(steps(order)).containsExactly("> 1 gone", "< reply");

        shop.session.receive("OrderQueue").messages();
        order.send("//shop/Reserve", "again");

        assertThat(steps(order)).containsExactly("> 1 gone", "< 1 gone", "> again");
    }

    @Test
    void aLongDialogShowsItsLatestMessagesInTurn() {
        Dialog order = shop.reserve();
        List<String> expected = new ArrayList<>(List.of("> 10 omitted", "< 10 omitted"));
        for (int i = 0; i < 60; i++) {
            order.send("//shop/Reserve", "request " + i);
            received().send("//shop/Reserved", "reply " + i);
            shop.session.receive("OrderQueue").messages();
            expected.addAll(i < 10 ? List.of() : List.of("> request " + i, "< reply " + i));
        }

        assertThat(steps(order)).isEqualTo(expected);
    }

    @Test
    void aLongBacklogShowsItsHeadAndItsEnd() {
        shop.execute("ALTER QUEUE OrderQueue WITH RETENTION = OFF");
        shop.session.begin();
        Dialog order =
                shop.reserve(IntStream.range(0, 777).mapToObj(String::valueOf).toArray(String[]::new));
        shop.session.commit();

        assertThat(steps(order))
                .startsWith("> 0", "> 677 omitted", "> 678")
                .endsWith("> 776")
                .hasSize(101);
    }

    @Test
    void theDialogsOfOneTransactionKeepTheirOrderWhicheverIsReceivedFirst() {
        shop.session.begin();
        Dialog order = shop.reserve("one", "two");
        shop.begin("//shop/Payments", order.groupId()).send("//shop/Charge", "three");
        shop.session.commit();
        assertThat(steps(order)).containsExactly("> one", "> two", "> three");

        received();

        assertThat(steps(order)).containsExactly("> one", "> two", "> three");
    }

    @Test
    void anErrorComesAfterWhatItFollowed() {
        Dialog order = shop.reserve("request");
        shop.session.begin();
        Dialog inventory = received();
        inventory.send("//shop/Reserved", "reply");
        inventory.endWithError(7, "No");
        shop.session.commit();
        Dialog refused = shop.session
                .dialog()
                .from("//shop/Orders")
                .to("//shop/Payments")
                .begin();
        refused.send("DEFAULT", "on a contract that is not accepted");

        assertThat(steps(order)).startsWith("> request").endsWith("< ERROR");
        assertThat(steps(refused)).containsExactly("> on a contract that is not accepted", "< ERROR");
    }

    @Test
    void aDialogThatIsNamedIsShownHoweverManyItsGroupHas() {
        UUID group = UUID.randomUUID();
        shop.session.begin();
        List<Dialog> dialogs = IntStream.range(0, 25)
                .mapToObj(i -> shop.begin("//shop/Inventory", group))
                .toList();
        dialogs.forEach(dialog -> dialog.send("//shop/Reserve", "dialog " + dialogs.indexOf(dialog)));
        shop.session.commit();

        assertThat(steps(dialogs.get(24))).hasSize(20).endsWith("> dialog 24");
    }

    private Dialog received() {
        return shop.session.receive("InventoryQueue").messages().get(0).dialog();
    }

    private List<String> steps(Dialog dialog) {
        RawHttpClient.Answer group =
                admin.get("/api/v1/group?id=" + dialog.groupId() + "&conversations=" + dialog.conversationId());
        List<Map<String, Object>> messages = group.list("messages");
        return group.list("steps").stream()
                .map(step -> (step.get("fromInitiator").equals(true) ? "> " : "< ") + describe(step, messages))
                .toList();
    }

    private static Object describe(Map<String, Object> step, List<Map<String, Object>> messages) {
        if (step.get("message") instanceof Long index) {
            Map<String, Object> message = messages.get(index.intValue());
            return message.get("kind").equals("APPLICATION")
                    ? ((Map<?, ?>) message.get("body")).get("text")
                    : message.get("kind");
        }
        return step.containsKey("gone") ? step.get("gone") + " gone" : step.get("omitted") + " omitted";
    }
}
