package dev.parley.engine.dialog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.GroupState;
import dev.parley.engine.node.Limits;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupStateTest extends BrokerTest {

    @Test
    void itCommitsAndRollsBackWithTheDeliveryAndSurvivesARestart() {
        client("a", "b", "c");
        AtomicBoolean failed = new AtomicBoolean();
        AtomicReference<UUID> done = new AtomicReference<>();
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (STATUS = OFF)");

        listen(Map.of(), delivery -> {
            GroupState state = delivery.groupState();
            delivery.messages().forEach(message -> state.set(state.text().orElse("") + message.text()));
            done.set(delivery.groupId());
            if (!failed.getAndSet(true)) {
                throw new IllegalStateException("once");
            }
        });
        await().until(() -> views().queue("ServerQueue").page(1).rows().isEmpty());
        restart();

        assertThat(session.groupState(done.get()).text()).contains("abc");
    }

    @Test
    void itGoesWithTheGroupsLastDialogWhetherThatEndsOrMoves() {
        Dialog first = client();
        UUID group = first.groupId();
        Dialog second = talk(session).relatedTo(first).begin();
        session.groupState(group).set("state");

        first.end();
        assertThat(session.groupState(group).text()).contains("state");
        second.moveTo(UUID.randomUUID());
        assertThat(session.groupState(group).text()).isEmpty();

        UUID moved = second.groupId();
        session.groupState(moved).set("state");
        second.end();
        session.groupState(group).set("for no group");
        Stream.of(group, moved).forEach(id -> talk(session).inGroup(id).begin());
        assertThat(Stream.of(group, moved).map(id -> session.groupState(id).bytes()))
                .containsOnly(Optional.empty());
    }

    @Test
    void itCanBeClearedIsLockedWithItsGroupAndIsLimited() throws Exception {
        restart(new Limits(Duration.ofMillis(1), 1000));
        Dialog client = client();
        GroupState state = session.groupState(client.groupId());
        state.set(new byte[65_536]);
        assertRefused(8459, () -> state.set(new byte[65_537]));
        state.clear();
        assertThat(state.bytes()).isEmpty();

        holdingElsewhere(client);

        assertRefused(BrokerException.LOCK_TIMEOUT, state::bytes);
    }
}
