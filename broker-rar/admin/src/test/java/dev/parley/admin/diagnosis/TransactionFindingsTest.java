package dev.parley.admin.diagnosis;

import static dev.parley.admin.diagnosis.Patient.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.XABrokerSession;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.admin.diagnosis.Patient.On;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.runtime.session.XASession;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TransactionFindingsTest extends PatientTest {

    private static final BranchId XID = new BranchId(-7, "0a0b", "0c");

    @ParameterizedTest
    @EnumSource
    void aHolderIsNamedWithItsWaitersAndRolledBack(On on) throws Exception {
        Patient patient = open(on);
        Dialog dialog = patient.send("Server");
        BrokerSession holder = patient.broker.session(null);
        holder.begin();
        UUID group = holder.resume(dialog.handle()).groupId();
        List<Future<?>> senders = Stream.of("a", "b")
                .<Future<?>>map(text -> patient.threads.submit(() ->
                        patient.broker.session(null).resume(dialog.handle()).send("DEFAULT", text)))
                .toList();

        await().untilAsserted(() -> assertThat(patient.broker.engine().views().lockHolders())
                .anySatisfy(lock -> {
                    assertThat(lock.description())
                            .contains(Thread.currentThread().getName());
                    assertThat(lock.groups()).containsExactly(group);
                    assertThat(lock.waiters()).hasSize(2);
                }));
        assertThat(patient.findings()).as("it is young").isEmpty();
        await().untilAsserted(() -> assertThat(
                        patient.cli("diagnose", "--patience", "0").out())
                .contains("ERROR LOCK_HELD", "It has held conversation group " + group, "Waiting for it: "));
        Finding finding = patient.finding(Kind.LOCK_HELD, group.toString());
        assertThat(finding.detail().orElseThrow()).contains("aHolderIsNamed");
        patient.mend(finding);

        for (Future<?> sender : senders) {
            sender.get();
        }
        assertThat(List.of(
                        patient.next("ServerQueue").text(),
                        patient.next("ServerQueue").text()))
                .containsExactlyInAnyOrder("a", "b");
    }

    /** The transport locks through the store alone, with no transaction of the engine's to be found by. */
    @ParameterizedTest
    @EnumSource
    void backgroundWorkIsNamedAsAHolderToo(On on) throws Exception {
        Patient patient = open(on);
        Dialog dialog = patient.send("Server");
        UUID group = dialog.groupId();
        StoreTransaction background = patient.broker.engine().store().begin();
        assertThat(background.tryLockDialog(dialog.handle())).isInstanceOf(DialogLock.Locked.class);
        Future<?> sender = patient.threads.submit(
                () -> patient.broker.session(null).resume(dialog.handle()).send("DEFAULT", "a"));

        Finding finding = patient.finding(Kind.LOCK_HELD, "Waiting for it");
        background.rollback();

        assertThat(finding.cause()).contains(group.toString());
        sender.get();
        assertThat(patient.next("ServerQueue").text()).isEqualTo("a");
    }

    @Test
    void aListenerThatHangsIsInterruptedAndItsMessageComesAgain() throws Exception {
        Patient patient = open(On.SQLITE);
        patient.run("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (BACKOFF = 1)");
        List<String> attempts = new CopyOnWriteArrayList<>();
        patient.send("Server", "order");
        patient.listen(delivery -> {
            attempts.add(Thread.currentThread().isInterrupted() ? "interrupted" : "calm");
            while (attempts.size() == 1 && !Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        });
        await().until(() -> attempts.size() == 1);

        patient.mend(patient.finding(Kind.LOCK_HELD, "No statement is waiting"));

        await().until(() -> patient.broker
                .engine()
                .views()
                .queue("ServerQueue")
                .page(1)
                .rows()
                .isEmpty());
        assertThat(attempts).containsExactly("calm", "calm");
        assertThat(patient.cli("unlock", UUID.randomUUID().toString()).err()).contains("No open transaction");
    }

    @ParameterizedTest
    @EnumSource
    void aBranchInDoubtIsRolledBackAndReportedOverARestartUntilForgotten(On on) throws Exception {
        Patient patient = open(on);
        prepareReceive(patient);
        assertThat(patient.findings()).as("it is young").isEmpty();
        patient.broker.close();
        patient.open();

        Finding finding = patient.finding(Kind.BRANCH_IN_DOUBT, "It holds conversation group");
        assertThat(finding.object()).isEqualTo("XA branch -7:0a0b:0c");
        assertThat(patient.session.receive("ServerQueue").messages()).isEmpty();
        assertThat(patient.cli("force-branch", "--rollback", "--", XID.toString())
                        .status())
                .isZero();
        assertThat(patient.next("ServerQueue").text()).isEqualTo("order");

        patient.broker.close();
        patient.open();
        XAResource recovery = new XASession(patient.broker.connect()).xaResource();
        assertThat(recovery.recover(XAResource.TMSTARTRSCAN)).containsExactly(XID);
        assertCode(XAException.XA_HEURRB, () -> recovery.commit(XID, false));
        assertCode(XAException.XA_HEURRB, () -> recovery.rollback(XID));
        assertThat(patient.findings())
                .extracting(Finding::severity, Finding::kind)
                .containsExactly(tuple(Severity.INFO, Kind.BRANCH_FORCED));
        recovery.forget(XID);
        assertThat(recovery.recover(XAResource.TMSTARTRSCAN)).isEmpty();
        assertCode(XAException.XAER_NOTA, () -> recovery.forget(XID));
        assertThat(patient.findings()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aBranchIsNoErrorWhileRecoveryIsStillToCome(On on) throws Exception {
        Patient patient = open(on);
        prepareReceive(patient);
        patient.broker.close();
        patient.open();

        Finding finding = patient.finding(Kind.BRANCH_IN_DOUBT, "has not been told its outcome");

        assertThat(finding.severity()).isEqualTo(Severity.WARNING);
        assertThat(finding.remedyForm()).isEqualTo(Finding.RemedyForm.ADVICE);
        Patient.Outcome printed = patient.cli("diagnose", "--patience", "0");
        assertThat(printed.out()).contains("WARNING BRANCH_IN_DOUBT").doesNotContainIgnoringCase("force");
        assertThat(printed.status()).isZero();
        new XASession(patient.broker.connect()).xaResource().rollback(XID);
    }

    @Test
    void anOldBranchBecomesAnErrorOnlyFiveMinutesAfterTheStart() throws Exception {
        Patient patient = open(On.SQLITE);
        prepareReceive(patient);
        patient.broker.close();
        try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + patient.store() + "/parley.db");
                Statement statement = store.createStatement()) {
            assertThat(statement.executeUpdate("UPDATE branch SET prepared_at = prepared_at - 3600000"))
                    .isOne();
        }
        patient.open();

        patient.advance(Duration.ofMinutes(4));
        assertThat(patient.finding(Kind.BRANCH_IN_DOUBT, "60 minutes ago").severity())
                .isEqualTo(Severity.WARNING);
        patient.advance(Duration.ofMinutes(1));
        assertThat(patient.finding(Kind.BRANCH_IN_DOUBT, "60 minutes ago").severity())
                .isEqualTo(Severity.ERROR);
    }

    @Test
    void aBranchOfAServerThatIsDownIsAnErrorWithNoCommandToPaste() throws Exception {
        Patient patient = open(On.SQLITE);
        prepareReceive(patient);
        patient.broker.close();

        Patient.Outcome printed = patient.cli("diagnose");

        assertThat(printed.out())
                .contains("ERROR BRANCH_IN_DOUBT", "Remedy: Start the server that prepared it")
                .doesNotContain("--rollback", "--commit");
        assertThat(printed.status()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, true", "POSTGRES, false"})
    void aManagerThatIsStillRunningHearsOfAForcedCommit(On on, boolean managerCommits) throws Exception {
        Patient patient = open(on);
        XAResource resource = prepareReceive(patient);
        assertCode(XAException.XAER_PROTO, () -> resource.forget(XID));

        assertThat(patient.cli("force-branch", "--commit", "--", "-7:0A0B:0C").status())
                .isZero();

        assertThat(patient.next("ClientQueue").text()).isEqualTo("receipt");
        assertThat(patient.cli("force-branch", "--rollback", "--", XID.toString())
                        .err())
                .contains("No branch");
        assertCode(
                XAException.XA_HEURCOM,
                managerCommits ? () -> resource.commit(XID, false) : () -> resource.rollback(XID));
        patient.mend(patient.finding(Kind.BRANCH_FORCED, "forced it to commit"));
        assertThat(patient.broker.engine().views().branches()).isEmpty();
    }

    @Test
    void anOldSnapshotIsNamedAndEnded() throws Exception {
        Patient patient = open(On.POSTGRES);
        try (Connection report = Patient.postgres();
                Statement statement = report.createStatement()) {
            statement.execute("SET application_name = 'Yearly report'");
            statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM pg_class");
            assertThat(patient.findings()).as("it is young").isEmpty();

            patient.mend(await().until(
                            () -> patient.findings(Kind.VACUUM_HELD_BACK),
                            found -> found.stream()
                                    .anyMatch(finding -> finding.object().contains("Yearly report")))
                    .get(0));

            await().until(() -> !report.isValid(5));
        }
    }

    private static XAResource prepareReceive(Patient patient) throws XAException {
        patient.send("Server", "order");
        XABrokerSession session = new XASession(patient.broker.connect());
        XAResource resource = session.xaResource();
        resource.start(XID, XAResource.TMNOFLAGS);
        session.receive("ServerQueue")
                .waitUpTo(Patient.WAIT)
                .first()
                .orElseThrow()
                .dialog()
                .send("DEFAULT", "receipt");
        resource.end(XID, XAResource.TMSUCCESS);
        assertThat(resource.prepare(XID)).isEqualTo(XAResource.XA_OK);
        return resource;
    }

    private static void assertCode(int code, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(XAException.class).hasFieldOrPropertyWithValue("errorCode", code);
    }
}
