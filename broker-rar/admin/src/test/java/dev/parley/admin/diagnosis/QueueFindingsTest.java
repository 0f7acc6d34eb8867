package dev.parley.admin.diagnosis;

import static dev.parley.admin.diagnosis.Patient.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Delivery;
import dev.parley.ReceivedMessage;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.diagnosis.Patient.On;
import dev.parley.admin.diagnosis.Patient.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QueueFindingsTest extends PatientTest {

    private final AtomicBoolean broken = new AtomicBoolean(true);
    private final List<String> served = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @EnumSource
    void aBusyBrokerHasNoFindingEvenWithAnOldBacklogAndFromAnotherProcess(On on) {
        Patient patient = open(on);
        patient.advance(Duration.ofHours(-1));
        patient.session.begin();
        IntStream.range(0, 20).forEach(number -> patient.send("Server", "order"));
        patient.session.commit();
        patient.advance(Duration.ofHours(1));
        assertThat(patient.cli("diagnose").out())
                .contains("WARNING NO_READER: queue [dbo].[ServerQueue]", "60 minutes");

        Semaphore turns = new Semaphore(0);
        patient.run("ALTER QUEUE ServerQueue WITH ACTIVATION (MAX_QUEUE_READERS = 1)");
        patient.listen(delivery -> {
            turns.acquireUninterruptibly();
            serve(delivery);
        });
        try {
            patient.broker.engine().sweeper().sweep();
            assertThat(patient.cli("diagnose")).isEqualTo(new Outcome(0, "No findings.\n", ""));
            while (served.size() < 20) {
                turns.release();
                assertThat(patient.findings()).isEmpty();
            }
        } finally {
            turns.release(20);
        }
        patient.broker.close();
        assertThat(patient.cli("diagnose", "--format", "json")).isEqualTo(new Outcome(0, "[]\n", ""));
    }

    @ParameterizedTest
    @EnumSource
    void aFullQueueIsNamedAndItsQuotaShowsInTheViewAndTheExport(On on) throws Exception {
        Patient patient = open(on);
        patient.run("ALTER QUEUE ServerQueue WITH MAX_MESSAGES = 2");
        patient.send("Server", "a");
        assertThat(patient.findings(Kind.QUEUE_FULL)).isEmpty();
        patient.send("Server", "b");
        assertThat(patient.cli("export").out()).contains("CREATE QUEUE [dbo].[ServerQueue] WITH MAX_MESSAGES = 2;");
        assertThat(patient.broker.engine().views().catalog().queues())
                .filteredOn(queue -> queue.maxMessages().isPresent())
                .singleElement()
                .satisfies(queue -> assertThat(queue.maxMessages()).hasValue(2));
        patient.run("IF (SELECT sum(max_messages) FROM sys.service_queues) = 2 CREATE QUEUE Seen");
        patient.run("DROP QUEUE Seen");

        patient.mend(patient.finding(Kind.QUEUE_FULL, "MAX_MESSAGES = 2"));

        assertThat(patient.findings(Kind.QUEUE_FULL)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aPoisonedQueueShowsItsMessageAndStackTrace(On on) throws Exception {
        Patient patient = poisoned(on, "MAX_ATTEMPTS = 1");

        Finding finding = patient.finding(Kind.QUEUE_DISABLED, "rolled back 1 times");
        assertThat(finding.detail().orElseThrow())
                .contains("poison \u001b[2J", "Out of stock", "QueueFindingsTest.serve");
        assertThat(finding.cause()).doesNotContain("Out of stock");
        Outcome text = patient.cli("diagnose");
        assertThat(text.status()).isOne();
        assertThat(text.out())
                .contains("ERROR QUEUE_DISABLED", "| poison", finding.remedy() + "\n")
                .doesNotContain("\u001b");
        assertThat(patient.cli("diagnose", "--format=json").out())
                .startsWith(
                        "[{\"severity\":\"ERROR\",\"kind\":\"QUEUE_DISABLED\",\"object\":\"queue [dbo].[ServerQueue]\"")
                .contains("\"remedyForm\":\"STATEMENT\"", "poison \\u001B")
                .hasLineCount(1);

        broken.set(false);
        patient.mend(finding);
        await().until(() -> served.size() == 2);
        assertThat(patient.findings()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aParkedGroupIsRetried(On on) throws Exception {
        Patient patient = poisoned(on, "ACTION = PARK, MAX_ATTEMPTS = 1");

        Finding finding = patient.finding(Kind.GROUP_PARKED, "'Server'");
        assertThat(finding.detail().orElseThrow()).contains("poison", "Out of stock");

        broken.set(false);
        patient.mend(finding);
        await().until(() -> served.size() == 2);
        assertThat(patient.findings()).isEmpty();
    }

    @Test
    void aParkedGroupIsSkippedOrEnded() {
        Patient patient = poisoned(On.SQLITE, "ACTION = PARK, MAX_ATTEMPTS = 1");
        assertThat(patient.cli("skip", parkedGroup(patient), parkedMessage(patient))
                        .out())
                .contains("kept as skipped message");
        await().until(() -> served.equals(List.of("behind")));

        patient.send("Server", "poison");
        String group = parkedGroup(patient);
        assertThat(patient.cli("end-parked", "--error", "7", group, parkedMessage(patient))
                        .status())
                .isZero();
        assertThat(patient.next("ClientQueue").error().orElseThrow().code()).isEqualTo(7);
        assertThat(patient.cli("retry", group).err()).contains("is not parked");
    }

    @Test
    void aPoisonMessageThatIsNoTextIsShownInHexadecimal() {
        Patient patient = open(On.SQLITE);
        patient.run("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1)");
        patient.send("Server").send("DEFAULT", new byte[] {(byte) 0xC3, 0x28, (byte) 0xFF});
        patient.listen(delivery -> {
            throw new IllegalStateException("Out of stock");
        });

        assertThat(patient.finding(Kind.QUEUE_DISABLED, "rolled back").detail().orElseThrow())
                .contains("\n0xC328FF\n", "Out of stock");
    }

    @Test
    void aRestoredCopyIsNotSimplyEnabled() {
        String backup = directory.resolve("backup").toString();
        String copy = "--store=" + directory.resolve("copy");
        assertThat(open(On.SQLITE).cli("backup", backup).status()).isZero();
        assertThat(Patient.execute("", List.of("restore", copy, backup)).status())
                .isZero();

        assertThat(Patient.execute("", List.of("diagnose", copy)).out())
                .contains("ERROR BROKER_DISABLED", "restored copy", "ERROR_BROKER_CONVERSATIONS", "NEW_BROKER")
                .doesNotContain("Remedy, in T-SQL");
    }

    @Test
    void aMessageThatIsTriedForEverIsShown() {
        Patient patient = poisoned(On.SQLITE, "STATUS = OFF, BACKOFF = 1");

        assertThat(patient.finding(Kind.MESSAGE_FAILING, "message 0").detail().orElseThrow())
                .contains("Out of stock");
    }

    @Test
    void switchesAreNamedOneAfterAnother() throws Exception {
        Patient patient = open(On.SQLITE);
        patient.run("""
                ALTER QUEUE ServerQueue WITH STATUS = OFF, ACTIVATION (STATUS = OFF, MAX_QUEUE_READERS = 0);
                ALTER DATABASE CURRENT SET DISABLE_BROKER""");
        patient.listen(this::serve);
        patient.send("Server", "order");

        patient.mend(patient.finding(Kind.BROKER_DISABLED, "disabled"));
        patient.finding(Kind.QUEUE_DISABLED, "A statement switched it off");
        assertThat(patient.cli("enable-queue", "serverqueue").status()).isZero();
        patient.mend(patient.finding(Kind.NO_READER, "ACTIVATION"));

        await().until(() -> served.equals(List.of("order")));
        assertThat(patient.cli("enable-queue", "Nothing").err()).contains("There is no queue [dbo].[Nothing]");
    }

    @Test
    void aMistypedStoreIsNeitherMadeNorCalledHealthy() {
        Outcome outcome = Patient.execute(
                "", List.of("diagnose", "--store", directory.resolve("typo").toString()));

        assertThat(outcome.status()).isOne();
        assertThat(outcome.err()).contains("There is no store in");
        assertThat(directory).isEmptyDirectory();
    }

    private Patient poisoned(On on, String handling) {
        Patient patient = open(on);
        patient.run("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (" + handling + ")");
        patient.send("Server", "poison \u001b[2J", "behind");
        patient.listen(this::serve);
        return patient;
    }

    private static String parkedGroup(Patient patient) {
        return patient.finding(Kind.GROUP_PARKED, "").object().replace("conversation group ", "");
    }

    private void serve(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            if (broken.get() && message.text().startsWith("poison")) {
                throw new IllegalStateException("Out of stock");
            }
            served.add(message.text());
        }
    }

    private static String parkedMessage(Patient patient) {
        return patient.finding(Kind.GROUP_PARKED, "'Server'").cause().replaceFirst(".* id, (\\S+)\\.$", "$1");
    }
}
