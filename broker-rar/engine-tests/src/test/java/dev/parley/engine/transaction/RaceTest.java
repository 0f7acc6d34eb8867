package dev.parley.engine.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.XABrokerSession;
import dev.parley.engine.store.BranchId;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.XASession;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Narayana;
import jakarta.transaction.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two threads and the sweeper meet on one dialog. Whoever wins, the outcome is one that the rules allow. */
class RaceTest extends BrokerTest {
    private static final List<String> SENT = List.of("one", "two", "three");
    private static final List<Consumer<Dialog>> ENDINGS =
            List.of(Dialog::end, dialog -> dialog.endWithError(1, "No"), Dialog::endWithCleanup);

    /** What happens to the target of a send. */
    enum Upset {
        END,
        MOVE,
        ALTER_SERVICE,
        DROP,
        EXPIRY
    }

    private final Race race = new Race(threads);
    private String serverQueue = "ServerQueue";

    int rounds() {
        return 3;
    }

    @BeforeEach
    void addQueue() {
        execute("CREATE QUEUE SpareQueue");
    }

    @Test
    void bothSidesEndAtOnce() throws Exception {
        for (int round = 0; round < rounds(); round++) {
            for (Consumer<Dialog> ours : ENDINGS) {
                Consumer<Dialog> theirs = ENDINGS.get(round % ENDINGS.size());
                Dialog client = client();
                Dialog server = send(server(client), "unread");
                race.run(elsewhere(client, ours), elsewhere(server, theirs), this::sweep);
            }
            assertNothingIsLeft();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSendMeetsAChangeOfItsTarget(Upset upset) throws Exception {
        for (int round = 0; round < rounds(); round++) {
            Dialog client = mortalClient();
            Dialog server = open(client);
            UUID group = UUID.randomUUID();
            List<String> accepted = new ArrayList<>();
            race.run(
                    elsewhere(client, dialog -> sendWhileOpen(dialog, accepted)),
                    change(upset, server, group),
                    this::sweep);
            assertOutcome(upset, server, group, accepted);
        }
    }

    /** In the first round the change is complete before the commit. */
    @ParameterizedTest
    @EnumSource
    @Tag("xa-resource")
    void aPreparedSendCommitsWhateverBecomesOfItsTarget(Upset upset) throws Exception {
        for (int round = 0; round < rounds(); round++) {
            Dialog client = mortalClient();
            Dialog server = open(client);
            UUID group = UUID.randomUUID();
            Executable commit = prepared(sender -> send(sender.resume(client.handle()), SENT.toArray(String[]::new)));
            if (round == 0) {
                race.run(change(upset, server, group));
                sweep();
                race.run(commit);
            } else {
                race.run(commit, change(upset, server, group), this::sweep);
            }
            assertOutcome(upset, server, group, SENT);
        }
    }

    @Test
    void aFirstMessageMeetsTheDropOfItsTarget() throws Exception {
        for (int round = 0; round < rounds(); round++) {
            Dialog client = client();
            race.run(
                    elsewhere(client, dialog -> send(dialog, "first")),
                    () -> execute("DROP SERVICE Server"),
                    this::sweep);
            createServer();
            List<String> heard = new ArrayList<>();
            await().until(() -> heard.addAll(receive("ClientQueue")) || heard.addAll(receive(serverQueue)));
            sweep();
            heard.addAll(receive("ClientQueue"));
            heard.addAll(receive(serverQueue));
            assertThat(heard)
                    .as("it waited for the service, or went with it")
                    .isIn(List.of("first"), List.of("ERROR -8470"));
            endAll();
        }
    }

    @Test
    void aTimeoutRollsBackDuringAReceive() throws Exception {
        for (int round = 0; round < rounds() * 3; round++) {
            Dialog client = client(SENT.toArray(String[]::new));
            CompletableFuture<Transaction> begun = new CompletableFuture<>();
            CompletableFuture<Void> rolledBack = new CompletableFuture<>();
            race.run(() -> serveUntilRolledBack(begun, rolledBack), () -> {
                race.run(begun.get()::rollback);
                rolledBack.complete(null);
            });
            assertThat(receiveSoon(serverQueue)).isEqualTo(SENT);
            assertThat(receive("ClientQueue")).as("no reply has slipped out").isEmpty();
            client.end();
            endAll();
        }
    }

    /** It goes on waiting for more, so the rollback also meets a receive that waits. */
    private void serveUntilRolledBack(CompletableFuture<Transaction> begun, CompletableFuture<Void> rolledBack)
            throws Exception {
        BrokerConnection connection = broker.connect();
        try (XABrokerSession server = new XASession(connection)) {
            Narayana.MANAGER.begin();
            if (!connection.sharesDatasource()) {
                Narayana.MANAGER.getTransaction().enlistResource(server.xaResource());
            }
            begun.complete(Narayana.MANAGER.getTransaction());
            assertThatThrownBy(() -> {
                        for (int i = 0; i <= SENT.size(); i++) {
                            send(
                                    server.receive(serverQueue)
                                            .waitUpTo(PATIENCE)
                                            .first()
                                            .orElseThrow()
                                            .dialog(),
                                    "reply");
                        }
                    })
                    .hasFieldOrPropertyWithValue("errorNumber", BrokerException.TRANSACTION_STATE);
            rolledBack.get();
        } finally {
            Narayana.MANAGER.suspend();
        }
    }

    private Executable change(Upset upset, Dialog server, UUID group) {
        return switch (upset) {
            case END -> elsewhere(server, Dialog::end);
            case MOVE -> elsewhere(server, dialog -> dialog.moveTo(group));
            case ALTER_SERVICE ->
                () -> {
                    serverQueue = serverQueue.equals("ServerQueue") ? "SpareQueue" : "ServerQueue";
                    execute("ALTER SERVICE Server ON QUEUE " + serverQueue);
                };
            case DROP -> () -> execute("DROP SERVICE Server");
            case EXPIRY ->
                () -> {
                    advance(Duration.ofSeconds(1));
                    sweep();
                };
        };
    }

    private void assertOutcome(Upset upset, Dialog server, UUID group, List<String> accepted) {
        switch (upset) {
            case END -> assertThat(receiveSoon("ClientQueue")).containsExactly("END_DIALOG");
            case MOVE ->
                assertThat(describe(session.receive(serverQueue)
                                .inGroup(group)
                                .waitUpTo(PATIENCE)
                                .messages()))
                        .isEqualTo(SENT);
            case ALTER_SERVICE -> assertThat(receiveSoon(serverQueue)).isEqualTo(SENT);
            case DROP -> {
                assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR -8470");
                assertGone(server);
                createServer();
            }
            case EXPIRY -> {
                assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR -8489");
                List<String> heard = new ArrayList<>();
                await().until(() -> heard.addAll(receive(serverQueue)) && heard.contains("ERROR -8489"));
                heard.remove("ERROR -8489");
                assertThat(heard).isEqualTo(accepted.subList(0, heard.size()));
            }
        }
        sweep();
        await().untilAsserted(() -> assertThat(Stream.of("ClientQueue", "ServerQueue", "SpareQueue")
                        .flatMap(queue -> views().queue(queue).stream()))
                .isEmpty());
        endAll();
    }

    private static void sendWhileOpen(Dialog dialog, List<String> accepted) {
        for (String text : SENT) {
            try {
                send(dialog, text);
                accepted.add(text);
            } catch (BrokerException e) {
                assertThat(e.errorNumber()).as("%s", e).isEqualTo(BrokerException.CANNOT_SEND);
            }
        }
    }

    private Executable prepared(Consumer<BrokerSession> work) throws XAException {
        XABrokerSession sender = new XASession(broker.connect());
        BranchId id = new BranchId(1, UUID.randomUUID().toString().replace("-", ""), "01");
        sender.xaResource().start(id, XAResource.TMNOFLAGS);
        work.accept(sender);
        sender.xaResource().end(id, XAResource.TMSUCCESS);
        assertThat(sender.xaResource().prepare(id)).isEqualTo(XAResource.XA_OK);
        return () -> sender.xaResource().commit(id, false);
    }

    /** Each statement commits on its own. */
    private Executable elsewhere(Dialog dialog, Consumer<Dialog> work) {
        Dialog resumed = localSession().resume(dialog.handle());
        return () -> work.accept(resumed);
    }

    private Dialog mortalClient() {
        return talk(session).lifetime(Duration.ofSeconds(1)).begin();
    }

    private Dialog open(Dialog client) {
        send(client, "hello");
        return next(serverQueue).dialog();
    }

    private void createServer() {
        execute("CREATE SERVICE Server ON QUEUE ServerQueue (Talk)");
    }

    private void sweep() {
        broker.engine().sweeper().finish();
    }

    private void endAll() {
        views().endpoints().stream()
                .filter(endpoint ->
                        endpoint.state() != DialogState.DISCONNECTED_OUTBOUND && endpoint.state() != DialogState.CLOSED)
                .toList()
                .forEach(endpoint -> session.resume(endpoint.handle()).end());
        assertNothingIsLeft();
    }

    private void assertNothingIsLeft() {
        await().untilAsserted(() -> {
            sweep();
            assertThat(Stream.of(views().endpoints(), views().groups(), views().transmissionQueue())
                            .flatMap(query -> query.stream()))
                    .isEmpty();
            assertThat(broker.engine().store().servicesWithMessages()).isEmpty();
        });
    }
}
