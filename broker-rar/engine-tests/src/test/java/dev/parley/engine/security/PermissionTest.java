package dev.parley.engine.security;

import static dev.parley.BrokerException.LOGIN_FAILED;
import static dev.parley.BrokerException.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.admin.ActivatedTask;
import dev.parley.engine.node.Limits;
import dev.parley.runtime.activation.Activation;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.ConnectionSession;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PermissionTest extends BrokerTest {
    private BrokerSession shop;

    @BeforeEach
    void addUser() {
        execute("CREATE USER shop WITHOUT LOGIN");
        shop = as("shop", broker.connect());
    }

    @Test
    void eachRefusalGivesTheGrantThatMendsIt() {
        mend(() -> talk(shop).begin(), "GRANT RECEIVE ON OBJECT::[dbo].[ClientQueue] TO [shop]");
        mend(() -> talk(shop).begin(), "GRANT REFERENCES ON CONTRACT::[Talk] TO [shop]");
        Dialog dialog = send(talk(shop).begin(), "hello");
        mend(() -> dialog.setTimer(Duration.ofHours(1)), "GRANT SEND ON SERVICE::[Client] TO [shop]");
        dialog.setTimer(Duration.ofHours(1));
        mend(() -> shop.receive("ServerQueue").messages(), "GRANT RECEIVE ON OBJECT::[dbo].[ServerQueue] TO [shop]");

        assertThat(describe(shop.receive("ServerQueue").waitUpTo(PATIENCE).messages()))
                .containsExactly("hello");
    }

    @Test
    void aDenialReachesEveryStatementOnADialogThatIsAlreadyOpen() {
        execute("GRANT CONTROL ON ClientQueue TO shop; GRANT REFERENCES ON CONTRACT::Talk TO public");
        Dialog dialog = talk(shop).begin();
        UUID group = dialog.groupId();
        execute("DENY RECEIVE ON ClientQueue TO public");

        List<ThrowingCallable> statements = List.of(
                () -> send(dialog, "no"),
                dialog::end,
                dialog::endWithCleanup,
                dialog::state,
                dialog::canSend,
                dialog::groupId,
                dialog::transmissionStatus,
                () -> dialog.moveTo(UUID.randomUUID()),
                () -> shop.resume(dialog.handle()),
                () -> shop.nextGroup("ClientQueue"),
                () -> shop.receive("ClientQueue").onDialog(dialog.handle()).messages(),
                () -> shop.groupState(group).bytes(),
                () -> shop.groupState(group).clear());
        statements.forEach(
                statement -> assertRefused(PERMISSION_DENIED, statement).hasMessageContaining("RECEIVE"));
        assertThat(session.resume(dialog.handle()).canSend()).isTrue();
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void theOwnerOfTheInitiatingServiceNeedsSendWhoeverBeginsTheDialog() {
        execute("ALTER AUTHORIZATION ON SERVICE::Client TO shop");
        client("refused");
        assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR -8494");

        execute("GRANT SEND ON SERVICE::Server TO shop");
        client("taken");
        assertThat(receiveSoon("ServerQueue")).containsExactly("taken");
    }

    @Test
    void usersThatShareATransactionKeepTheirOwnRights() {
        BrokerConnection shared = broker.connect();
        BrokerSession owner = new ConnectionSession(() -> shared);
        BrokerSession user = as("shop", shared);
        owner.begin();
        Dialog dialog = send(talk(owner).begin(), "first");
        assertRefused(PERMISSION_DENIED, () -> user.resume(dialog.handle()));
        send(dialog, "second");
        owner.commit();

        assertThat(receiveSoon("ServerQueue")).containsExactly("first", "second");
    }

    @Test
    void onlyAnAdministratorCleansUpWhatAnEndedDialogHasStillToSend() {
        execute("GRANT RECEIVE ON ClientQueue TO shop");
        Dialog dialog = shop.dialog().from("Client").to("Nowhere").begin();
        dialog.send("DEFAULT", "waits");
        dialog.end();

        mend(dialog::endWithCleanup, "GRANT CONTROL TO [shop]");
        dialog.endWithCleanup();
        assertGone(dialog);
    }

    @Test
    void aListenerAndTheSessionsInItsDeliveryRunAsTheQueuesUser() {
        execute("ALTER QUEUE ServerQueue WITH ACTIVATION (EXECUTE AS 'shop')");
        BrokerSession kept = broker.session(null);
        List<String> seen = new CopyOnWriteArrayList<>();
        client("hello");
        try (Activation listening = listen(Map.of(), delivery -> {
            List.of(delivery.session(), kept)
                    .forEach(used -> seen.add(
                            Assertions.catchThrowable(() -> talk(used).begin()).getMessage()));
            views().activatedTasks().stream()
                    .map(ActivatedTask::user)
                    .findFirst()
                    .ifPresent(seen::add);
            delivery.messages().forEach(message -> send(message.dialog(), "attempt " + message.attempt()));
        })) {
            await().until(() ->
                    logged().anyMatch(line -> line.contains("GRANT RECEIVE ON OBJECT::[dbo].[ServerQueue] TO [shop]")));
            execute("GRANT RECEIVE ON ServerQueue TO shop");
            assertThat(receiveSoon("ClientQueue")).containsExactly("attempt 1");
        }

        assertThat(seen).hasSize(3).endsWith("shop");
        assertThat(seen.subList(0, 2)).allMatch(text -> text.startsWith("User 'shop' lacks RECEIVE"));
        assertThat(talk(kept).begin().canSend())
                .as("outside the delivery it is the owner")
                .isTrue();
    }

    @Test
    void aBrokerThatRequiresAUserRefusesSessionsAndListenersWithNone() {
        client("hello");
        restart(new Limits(PATIENCE, 1000, true, Limits.DEFAULT.transport()));
        assertRefused(LOGIN_FAILED, () -> broker.session(null)).hasMessageContaining("requireUser");
        CompletableFuture<Integer> read = new CompletableFuture<>();
        try (Activation listening = listen(
                Map.of(),
                delivery -> read.complete(
                        broker.session(null).receive("ClientQueue").messages().size()))) {
            await().until(() -> logged().anyMatch(line -> line.contains("WITH ACTIVATION (EXECUTE AS 'user')")));
            assertThat(read).isNotDone();
            execute("ALTER QUEUE ServerQueue WITH ACTIVATION (EXECUTE AS OWNER)");
            assertThat(read).succeedsWithin(PATIENCE).isEqualTo(0);
        }
    }

    private void mend(ThrowingCallable statement, String grant) {
        assertRefused(PERMISSION_DENIED, statement)
                .hasMessageStartingWith("User 'shop' lacks")
                .hasMessageContaining(grant);
        execute(grant);
    }

    private BrokerSession as(String user, BrokerConnection connection) {
        Caller caller = Callers.named(broker.engine().catalogs().current(), user);
        return new ConnectionSession(() -> connection, () -> caller);
    }
}
