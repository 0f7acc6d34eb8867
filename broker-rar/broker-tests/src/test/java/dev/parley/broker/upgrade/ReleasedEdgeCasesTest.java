package dev.parley.broker.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.admin.FailedMessage;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.ParkedGroup;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.store.BranchId;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.ConnectionSupplier;
import dev.parley.jms.provider.AbstractXAConnectionFactory;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsOptions;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.fixture.NetworkedBroker;
import dev.parley.testing.fixture.PostgresDump;
import dev.parley.testing.fixture.StoredFormat;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Topic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The first release made these fixtures through JMS, the dialog API and XA, with what format 2 stores in another way.
 * Each message's text says what it is a case of. The prepared branch receives from the queue "taken", sends to "posted",
 * and begins or ends the remote dialogs that have "branch" in their texts. It also cleans up "forgotten", which had ended.
 */
@Timeout(120)
class ReleasedEdgeCasesTest {

    private static final String FIXTURE = "1-edges";
    private static final String ODD_NAME = "nul\0 %0041 a:b \\ =# \n😀";
    private static final String ODD_TAG = "%0041\0😀";
    private static final String SELECTOR = "tag LIKE 'a%' OR tag = '" + ODD_TAG + "'";

    @TempDir
    Path scratch;

    private NetworkedBroker shop;
    private JMSContext jms;

    @ParameterizedTest
    @CsvSource({"SQLITE, true", "SQLITE, false", "POSTGRES, true"})
    void everyMessageComesOnceAndInOrder(StoredFormat store, boolean commit) throws Exception {
        try (NetworkedBroker near = open(store.shop(FIXTURE, scratch));
                NetworkedBroker bank = open(store.bank(FIXTURE, scratch))) {
            shop = near;
            recover(commit);
            try (JMSContext context = connect()) {
                jms = context;
                plainMessagesKeepTheirOrderAndGroups();
                failedMessagesStayWhereTheyWere();
                theBranchHasItsOutcome(commit);
                subscriptionsResume(commit);
                // PostgreSQL frees a client id only once it has been up for a minute.
                if (store == StoredFormat.SQLITE) {
                    aClientOfTheOldNodeResumes();
                }
                remoteDialogsFinish(bank, commit);
                shop.advance(Duration.ofDays(1));
                shop.broker.engine().sweeper().finish();
                assertThat(drain("timed")).containsExactly("delayed 1", "delayed 2");
                assertThat(drain("posted")).isEqualTo(commit ? List.of("posted delayed") : List.of());
            }
        }
    }

    @Test
    void aUserWhoMayOnlyUseTheSequenceCanReceiveWithASelector() throws Exception {
        StoreLocation.Url owners = (StoreLocation.Url) StoredFormat.POSTGRES.empty(scratch);
        open(owners).close();
        String user = PostgresServer.newSchemaName();
        try (PostgresDump dba = new PostgresDump(owners)) {
            dba.execute("""
                    CREATE ROLE %1$s LOGIN; GRANT USAGE ON SCHEMA parley TO %1$s;
                    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA parley TO %1$s;
                    GRANT USAGE ON SEQUENCE parley.arrival TO %1$s""".formatted(user));
        }
        DatabaseLogin login = new DatabaseLogin(owners.login().url(), user, null);
        try (NetworkedBroker near = open(new StoreLocation.Url(login, StoreLocation.DEFAULT_SCHEMA, 8))) {
            shop = near;
            try (JMSContext context = connect()) {
                ParleyQueue queue = new ParleyQueue("mixed");
                for (int number = 0; number < 100; number++) {
                    context.createProducer().setProperty("number", number).send(queue, "message " + number);
                }
                assertThat(drain(context.createConsumer(queue, "number = 99"))).containsExactly("message 99");
            }
        }
    }

    private void recover(boolean commit) throws XAException {
        XAResource recovery = shop.broker.connect().xaResource();
        assertThat(Stream.of(recovery.recover(XAResource.TMSTARTRSCAN)).map(BranchId::of))
                .containsExactlyInAnyOrder(FixtureContents.PREPARED, FixtureContents.FORCED);
        assertThatThrownBy(() -> recovery.commit(FixtureContents.FORCED, false))
                .hasFieldOrPropertyWithValue("errorCode", XAException.XA_HEURRB);
        if (commit) {
            recovery.commit(FixtureContents.PREPARED, false);
        } else {
            recovery.rollback(FixtureContents.PREPARED);
        }
        await().ignoreExceptions()
                .until(() -> shop.views().queue("alone").stream().count() == 6);
        shop.broker.engine().sweeper().finish();
    }

    private void plainMessagesKeepTheirOrderAndGroups() {
        assertThat(drain("alone")).containsExactly("urgent", "first", "second", "large", "third", "last");
        assertThat(withGroupState("grouped"))
                .containsExactlyInAnyOrder("a1: state of a", "a2: state of a", "a3: state of a", "b1", "b2");
        assertThat(drain("grouped")).containsExactly("a1", "b1", "a2", "a3", "b2");
        assertThat(withGroupState("moved")).containsExactlyInAnyOrder("m1: state of moved", "m2: state of moved");
        assertThat(drain("moved")).containsExactly("m1", "m2");
        assertThat(drain("timed")).containsExactly("alive", "due");
    }

    private void failedMessagesStayWhereTheyWere() {
        assertThat(shop.session.receive("retried").first().orElseThrow().attempt())
                .isEqualTo(2);
        assertThat(shop.views().queue("DLQ").stream().map(MessageInfo::text)).containsExactly("dead");
        String origin = shop.views()
                .failedMessages()
                .filter(failed -> failed.place() == FailedMessage.Place.DEAD_LETTER)
                .findFirst()
                .orElseThrow()
                .service();
        assertThat(shop.broker.repairs().replay(origin).run(progress -> {}).done())
                .isOne();
        assertThat(drain("DLQ")).isEmpty();
        assertThat(drain(origin)).containsExactly("dead");
        assertThat(drain("Fussy")).isEmpty();
        shop.views().parkedGroups().stream()
                .map(ParkedGroup::id)
                .toList()
                .forEach(shop.broker.engine().repairs()::retry);
        assertThat(drain("Fussy")).containsExactly("parked alone", "p1", "p2", "p3");
        assertThat(shop.session.receive("Events").messages())
                .as("the notification that had fired, and no repeat of it")
                .hasSize(1);
    }

    private void theBranchHasItsOutcome(boolean commit) {
        if (commit) {
            assertThat(withGroupState("taken"))
                    .containsExactlyInAnyOrder("t2: state of t", "u1", "moving: state of moving");
            assertThat(drain("taken")).containsExactly("t2", "u1", "moving");
            assertThat(drainByIds("posted")).containsExactly("before", "posted alone", "large", "g1", "g2");
        } else {
            assertThat(withGroupState("taken")).contains("t2", "u1: state of u", "v1: state of v", "moving");
            assertThat(drain("taken")).containsExactly("taken alone", "large", "t1", "t2", "u1", "v1", "moving");
            assertThat(drain("posted")).containsExactly("before");
        }
    }

    private void subscriptionsResume(boolean commit) {
        assertThat(drain(jms.createSharedDurableConsumer(jms.createTopic("news"), "no client")))
                .isEqualTo(commit ? List.of("posted news") : List.of());
        try (JMSContext client = connect()) {
            client.setClientID(ODD_NAME);
            Topic topic = client.createTopic("news %0041:😀");
            client.createProducer().setProperty("tag", "a").send(topic, "own again");
            jms.createProducer().setProperty("tag", ODD_TAG).send(topic, "new");
            assertThat(drain(client.createDurableConsumer(topic, ODD_NAME, SELECTOR, true)))
                    .containsExactly("selected", "odd", "new");
            assertThat(drain(client.createSharedDurableConsumer(topic, ODD_NAME + " shared")))
                    .containsExactly("own", "selected", "other", "odd", "own again", "new");
        }
    }

    /** The node that made the fixture stopped with this client's connection and consumer open. */
    private void aClientOfTheOldNodeResumes() {
        try (JMSContext client = connect()) {
            client.setClientID("killed");
            assertThat(drain(client.createDurableConsumer(client.createTopic("weather"), "held")))
                    .containsExactly("rain");
        }
    }

    private void remoteDialogsFinish(NetworkedBroker bank, boolean commit) {
        shop.connectTo(bank);
        bank.connectTo(shop);
        // The far side of "far ended" takes no more, so its message stays until this side ends.
        await().until(() -> shop.views().transmissionQueue().stream()
                .allMatch(message -> message.text().equals("far ended 2")));
        List<String> expected = new ArrayList<>(List.of(
                "[open 1, open 2]",
                "[retried 1, retried 2]",
                "[ended 1, ended 2, END_DIALOG]",
                "[50001, failed 1]",
                "[cleaned 1]",
                "[unopened 1, END_DIALOG]",
                "[in ended 2, END_DIALOG]",
                "[-8425]"));
        expected.addAll(
                commit
                        ? List.of(
                                "[branch ended 1, branch ended 2, END_DIALOG]",
                                "[50002, branch failed 1]",
                                "[branch cleaned 1]",
                                "[forgotten 1]",
                                "[END_DIALOG]",
                                "[open in branch 1]",
                                "[whole in branch 1, END_DIALOG]")
                        : List.of(
                                "[branch ended 1, branch ended 2]",
                                "[branch failed 1, branch failed 2]",
                                "[branch cleaned 1, branch cleaned 2]",
                                "[forgotten 1, forgotten 2, END_DIALOG]"));
        assertThat(receiveAndEndAll(bank, "BankQueue")).containsExactlyInAnyOrderElementsOf(expected);
        await().until(() -> shop.views().endpoints().stream()
                .filter(side -> side.farService().equals("Bank"))
                .noneMatch(side -> side.state() == DialogState.DISCONNECTED_OUTBOUND));
        assertThat(shop.views().skippedMessages().stream().map(SkippedMessage::text))
                .containsExactlyInAnyOrderElementsOf(
                        commit
                                ? List.of("skipped", "failed 2", "branch failed 2", "branch cleaned 2")
                                : List.of("skipped", "failed 2"));
    }

    /** What each dialog of the queue has brought. */
    private static List<String> receiveAndEndAll(NetworkedBroker broker, String queue) {
        Map<UUID, List<String>> byDialog = new HashMap<>();
        Stream.generate(() -> broker.session.receive(queue).messages())
                .takeWhile(group -> !group.isEmpty())
                .flatMap(List::stream)
                .forEach(message -> byDialog.computeIfAbsent(message.dialog().handle(), handle -> new ArrayList<>())
                        .add(describe(message)));
        byDialog.keySet().forEach(handle -> broker.session.resume(handle).end());
        return byDialog.values().stream().map(List::toString).toList();
    }

    private static String describe(ReceivedMessage message) {
        return message.kind() == MessageKind.APPLICATION
                ? message.text()
                : message.error()
                        .map(error -> String.valueOf(error.code()))
                        .orElse(message.kind().name());
    }

    private List<String> withGroupState(String queue) {
        List<MessageInfo> waiting = shop.views().queue(queue).stream().toList();
        return waiting.stream()
                .map(message -> shortened(message.text())
                        + shop.session
                                .groupState(message.endpoint().groupId())
                                .text()
                                .map(state -> ": " + state)
                                .orElse(""))
                .toList();
    }

    /** The migration must have put the messages into the index of ids, also those of a prepared branch. */
    private List<String> drainByIds(String queue) {
        String ids = shop.views().queue(queue).stream()
                .map(message -> "'" + message.headers().get("JMSMessageID") + "'")
                .collect(Collectors.joining(", "));
        return drain(jms.createConsumer(jms.createQueue(queue), "JMSMessageID IN (" + ids + ")"));
    }

    private List<String> drain(String queue) {
        return drain(jms.createConsumer(jms.createQueue(queue)));
    }

    private static List<String> drain(JMSConsumer consumer) {
        try (consumer) {
            return Stream.generate(() -> consumer.receiveBodyNoWait(String.class))
                    .takeWhile(Objects::nonNull)
                    .map(ReleasedEdgeCasesTest::shortened)
                    .toList();
        }
    }

    private static String shortened(String text) {
        return text.equals(FixtureContents.LARGE) ? "large" : text;
    }

    private NetworkedBroker open(StoreLocation location) throws Exception {
        return new NetworkedBroker(location, scratch, Duration.ofHours(1));
    }

    private JMSContext connect() {
        return new AbstractXAConnectionFactory() {
            @Override
            protected ConnectionConfig config() {
                return new ConnectionConfig(
                        new JmsBroker(shop.broker, ParleyQueue::new, ParleyTopic::new),
                        () -> ConnectionSupplier.to(shop.broker.connect()),
                        JmsOptions.resolve(Map.of()),
                        false);
            }
        }.createContext();
    }
}
