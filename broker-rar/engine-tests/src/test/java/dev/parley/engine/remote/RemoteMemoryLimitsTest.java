package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.testing.CappedHeap;
import dev.parley.testing.Heap;
import dev.parley.testing.broker.BudgetUser;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

@CappedHeap
class RemoteMemoryLimitsTest extends RemoteTest {

    @Test
    void largeMessagesTravelWhileReadersHaveTheBudgetAndThenLeaveItFree() {
        try (BudgetUser sender = new BudgetUser(near.broker);
                BudgetUser receiver = new BudgetUser(far.broker)) {
            sender.takeAll();
            receiver.takeAll();
            for (int i = 0; i < 3; i++) {
                client().send("Text", new byte[1 << 20]);
            }

            await().until(() -> far.waiting().size() == 3);
            sender.giveBack();
            receiver.giveBack();
            await().until(() -> sender.isUnused() && receiver.isUnused());
        }
    }

    @Test
    void aMessageThatDoesNotFitHoldsUpNoOtherDialogAndIsSentLater() {
        far.tap = packet -> {
            far.heard.clear();
            return List.of(packet);
        };
        near.run("DROP ROUTE ToServer");
        client().send("Text", new byte[48 << 20]);

        Heap.withFree(30, () -> {
            near.route("Server", far);
            client("small");
            assertThat(far.take(1)).containsExactly("small");
        });
        advance(Duration.ofSeconds(2));

        assertThat(far.next().body().length).isEqualTo(48 << 20);
    }
}
