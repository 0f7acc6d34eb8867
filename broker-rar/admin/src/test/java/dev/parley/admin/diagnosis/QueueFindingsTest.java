package dev.parley.admin.diagnosis;

import static dev.parley.admin.diagnosis.DiagnosedBroker.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Delivery;
import dev.parley.ReceivedMessage;
import dev.parley.admin.diagnosis.DiagnosedBroker.On;
import dev.parley.admin.diagnosis.DiagnosedBroker.Outcome;
import dev.parley.admin.diagnosis.Finding.Kind;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QueueFindingsTest extends DiagnosisTest {

    private final AtomicBoolean broken = new AtomicBoolean(true);
    private final List<String> served = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @EnumSource
    void aBusyBrokerHasNoFindingEvenWithAnOldBacklogAndFromAnotherProcess(On on) {
        DiagnosedBroker diagnosed = open(on);
        diagnosed.advance(Duration.ofHours(-1));
        diagnosed.session.begin();
        IntStream.range(0, 20).forEach(number -> diagnosed.send("Server", "order"));
        diagnosed.session.commit();
        diagnosed.advance(Duration.ofHours(1));
        assertThat(diagnosed.cli("diagnose").out())
                .contains("WARNING NO_READER: queue [dbo].[ServerQueue]", "60 minutes");

        Semaphore turns = new Semaphore(0);
        diagnosed.run("ALTER QUEUE ServerQueue WITH ACTIVATION (MAX_QUEUE_READERS = 1)");
        diagnosed.listen(delivery -> {
            turns.acquireUninterruptibly();
            serve(delivery);
        });
        try {
            diagnosed.broker.engine().sweeper().sweep();
            assertThat(diagnosed.cli("diagnose")).isEqualTo(new Outcome(0, "No findings.\n", ""));
            while (served.size() < 20) {
                turns.release();
                assertThat(diagnosed.findings()).isEmpty();
            }
        } finally {
            turns.release(20);
        }
        diagnosed.broker.close();
        assertThat(diagnosed.cli("diagnose", "--format", "json")).isEqualTo(new Outcome(0, "[]\n", ""));
    }

    @ParameterizedTest
    @EnumSource
    void aFullQueueIsNamedAndItsQuotaShowsInTheViewAndTheExport(On on) throws Exception {
        DiagnosedBroker diagnosed = open(on);
        diagnosed.run("ALTER QUEUE ServerQueue WITH MAX_MESSAGES = 2");
        diagnosed.send("Server", "a");
        assertThat(diagnosed.findings(Kind.QUEUE_FULL)).isEmpty();
        diagnosed.send("Server", "b");
        assertThat(diagnosed.cli("export").out()).contains("CREATE QUEUE [dbo].[ServerQueue] WITH MAX_MESSAGES = 2;");
        assertThat(diagnosed.broker.engine().views().catalog().queues())
                .filteredOn(queue -> queue.maxMessages().isPresent())
                .singleElement()
                .satisfies(queue -> assertThat(queue.maxMessages()).hasValue(2));
        diagnosed.run("IF (SELECT sum(max_messages) FROM sys.service_queues) = 2 CREATE QUEUE Seen");
        diagnosed.run("DROP QUEUE Seen");

        diagnosed.applyRemedy(diagnosed.finding(Kind.QUEUE_FULL, "MAX_MESSAGES = 2"));

        assertThat(diagnosed.findings(Kind.QUEUE_FULL)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aPoisonedQueueShowsItsMessageAndStackTrace(On on) throws Exception {
        DiagnosedBroker diagnosed = poisoned(on, "MAX_ATTEMPTS = 1");

        Finding finding = diagnosed.finding(Kind.QUEUE_DISABLED, "rolled back 1 times");
        assertThat(finding.detail().orElseThrow())
                .contains("poison \u001b[2J", "Out of stock", "QueueFindingsTest.serve");
        assertThat(finding.cause()).doesNotContain("Out of stock");
        Outcome text = diagnosed.cli("diagnose");
        assertThat(text.status()).isOne();
        assertThat(text.out())
                .contains("ERROR QUEUE_DISABLED", "| poison", finding.remedy() + "\n")
                .doesNotContain("\u001b");
        assertThat(diagnosed.cli("diagnose", "--format=json").out())
                .startsWith(
                        "[{\"severity\":\"ERROR\",\"kind\":\"QUEUE_DISABLED\",\"object\":\"queue [dbo].[ServerQueue]\"")
                .contains("\"remedyForm\":\"STATEMENT\"", "poison \\u001B")
                .hasLineCount(1);

        broken.set(false);
        diagnosed.applyRemedy(finding);
        await().until(() -> served.size() == 2);
        assertThat(diagnosed.findings()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aParkedGroupIsRetried(On on) throws Exception {
        DiagnosedBroker diagnosed = poisoned(on, "ACTION = PARK, MAX_ATTEMPTS = 1");

        Finding finding = diagnosed.finding(Kind.GROUP_PARKED, "'Server'");
        assertThat(finding.detail().orElseThrow()).contains("poison", "Out of stock");

        broken.set(false);
        diagnosed.applyRemedy(finding);
        await().until(() -> served.size() == 2);
        assertThat(diagnosed.findings()).isEmpty();
    }

    @Test
    void aParkedGroupIsSkippedOrEnded() {
        DiagnosedBroker diagnosed = poisoned(On.SQLITE, "ACTION = PARK, MAX_ATTEMPTS = 1");
        assertThat(diagnosed
                        .cli("skip", parkedGroup(diagnosed), parkedMessage(diagnosed))
                        .out())
                .contains("kept as skipped message");
        await().until(() -> served.equals(List.of("behind")));

        diagnosed.send("Server", "poison");
        String group = parkedGroup(diagnosed);
        assertThat(diagnosed
                        .cli("end-parked", "--error", "7", group, parkedMessage(diagnosed))
                        .status())
                .isZero();
        assertThat(diagnosed.next("ClientQueue").error().orElseThrow().code()).isEqualTo(7);
        assertThat(diagnosed.cli("retry", group).err()).contains("is not parked");
    }

    @Test
    void aPoisonMessageThatIsNoTextIsShownInHexadecimal() {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        diagnosed.run("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1)");
        diagnosed.send("Server").send("DEFAULT", new byte[] {(byte) 0xC3, 0x28, (byte) 0xFF});
        diagnosed.listen(delivery -> {
            throw new IllegalStateException("Out of stock");
        });

        assertThat(diagnosed
                        .finding(Kind.QUEUE_DISABLED, "rolled back")
                        .detail()
                        .orElseThrow())
                .contains("\n0xC328FF\n", "Out of stock");
    }

    @Test
    void aRestoredCopyIsNotSimplyEnabled() {
        String backup = directory.resolve("backup").toString();
        String copy = "--store=" + directory.resolve("copy");
        assertThat(open(On.SQLITE).cli("backup", backup).status()).isZero();
        assertThat(DiagnosedBroker.execute("", List.of("restore", copy, backup)).status())
                .isZero();

        assertThat(DiagnosedBroker.execute("", List.of("diagnose", copy)).out())
                .contains("ERROR BROKER_DISABLED", "restored copy", "ERROR_BROKER_CONVERSATIONS", "NEW_BROKER")
                .doesNotContain("Remedy, in T-SQL");
    }

    @Test
    void aMessageThatIsTriedForEverIsShown() {
        DiagnosedBroker diagnosed = poisoned(On.SQLITE, "STATUS = OFF, BACKOFF = 1");

        assertThat(diagnosed.finding(Kind.MESSAGE_FAILING, "message 0").detail().orElseThrow())
                .contains("Out of stock");
    }

    @Test
    void switchesAreNamedOneAfterAnother() throws Exception {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        diagnosed.run("""
                ALTER QUEUE ServerQueue WITH STATUS = OFF, ACTIVATION (STATUS = OFF, MAX_QUEUE_READERS = 0);
                ALTER DATABASE CURRENT SET DISABLE_BROKER""");
        diagnosed.listen(this::serve);
        diagnosed.send("Server", "order");

        diagnosed.applyRemedy(diagnosed.finding(Kind.BROKER_DISABLED, "disabled"));
        diagnosed.finding(Kind.QUEUE_DISABLED, "A statement switched it off");
        assertThat(diagnosed.cli("enable-queue", "serverqueue").status()).isZero();
        diagnosed.applyRemedy(diagnosed.finding(Kind.NO_READER, "ACTIVATION"));

        await().until(() -> served.equals(List.of("order")));
        assertThat(diagnosed.cli("enable-queue", "Nothing").err()).contains("There is no queue [dbo].[Nothing]");
    }

    @Test
    void aMistypedStoreIsNeitherMadeNorCalledHealthy() {
        Outcome outcome = DiagnosedBroker.execute(
                "", List.of("diagnose", "--store", directory.resolve("typo").toString()));

        assertThat(outcome.status()).isOne();
        assertThat(outcome.err()).contains("There is no store in");
        assertThat(directory).isEmptyDirectory();
    }

    private DiagnosedBroker poisoned(On on, String handling) {
        DiagnosedBroker diagnosed = open(on);
        diagnosed.run("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (" + handling + ")");
        diagnosed.send("Server", "poison \u001b[2J", "behind");
        diagnosed.listen(this::serve);
        return diagnosed;
    }

    private static String parkedGroup(DiagnosedBroker diagnosed) {
        return diagnosed.finding(Kind.GROUP_PARKED, "").object().replace("conversation group ", "");
    }

    private void serve(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            if (broken.get() && message.text().startsWith("poison")) {
                throw new IllegalStateException("Out of stock");
            }
            served.add(message.text());
        }
    }

    private static String parkedMessage(DiagnosedBroker diagnosed) {
        return diagnosed.finding(Kind.GROUP_PARKED, "'Server'").cause().replaceFirst(".* id, (\\S+)\\.$", "$1");
    }
}
