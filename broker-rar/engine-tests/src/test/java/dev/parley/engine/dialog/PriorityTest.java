package dev.parley.engine.dialog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.testing.broker.BrokerTest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PriorityTest extends BrokerTest {

    @Test
    void theMostSpecificPriorityWinsWhateverItsLevel() {
        List<Integer> levels = new ArrayList<>();
        levels.add(levelOf(client()));
        for (int criteria = 0; criteria < 8; criteria++) {
            define(
                    "p" + criteria,
                    (criteria & 4) == 0 ? null : "Talk",
                    (criteria & 2) == 0 ? null : "Client",
                    (criteria & 1) == 0 ? null : "Server",
                    10 - criteria);
            levels.add(levelOf(client()));
        }

        assertThat(levels).containsExactly(5, 10, 9, 8, 7, 6, 5, 4, 3);
    }

    @Test
    void eachSideKeepsTheLevelThatItWasBornWithAndTheHighestIsReceivedFirst() {
        Dialog old = client("old");
        define("Gold", null, "Server", "Neighbour", 9);
        Dialog gold = send(talk(session).from("Neighbour").begin(), "gold");
        edit(draft -> draft.drop().priority(draft.priorities().get(new Name("GOLD"))));
        send(old, "older still");

        assertThat(levelOf(gold)).isEqualTo(5);
        assertThat(receive("ServerQueue")).containsExactly("gold");
        assertThat(receive("ServerQueue")).containsExactly("old", "older still");
    }

    @Test
    void aGroupRanksByItsBestWaitingDialog() {
        Dialog other = client();
        Dialog plain = client();
        define("Gold", null, "Client", null, 9);
        Dialog gold = talk(session).relatedTo(plain).begin();
        List<Dialog> servers = Stream.of(other, plain, gold).map(this::server).toList();
        IntStream.range(0, 3)
                .forEach(i ->
                        send(servers.get(i), List.of("other", "plain", "gold").get(i)));

        assertThat(receive("ClientQueue")).containsExactly("gold", "plain");
    }

    @Test
    void aTwinOrALevelOutOfRangeIsRefused() {
        define("One", "Talk", null, null, 1);

        assertRefused(8402, () -> define("Two", "Talk", null, null, 2)).hasMessageContaining("[One]");
        assertRefused(8402, () -> define("Two", null, null, null, 11)).hasMessageContaining("1 to 10");
    }

    private void define(String name, String contract, String local, String remote, int level) {
        edit(draft -> draft.createPriority(
                new Name(name),
                new Priority.Criteria(
                        contract == null
                                ? null
                                : draft.contracts().get(contract).id(),
                        local == null ? null : draft.services().get(local).id(),
                        remote),
                level));
    }

    private int levelOf(Dialog dialog) {
        return views().endpoints()
                .onDialog(dialog.handle())
                .page(1)
                .rows()
                .get(0)
                .priority();
    }
}
