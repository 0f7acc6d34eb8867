package dev.parley.admin.diagnosis;

import static dev.parley.admin.diagnosis.DiagnosedBroker.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.XABrokerSession;
import dev.parley.admin.diagnosis.DiagnosedBroker.On;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.runtime.session.XASession;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TransactionFindingsTest extends DiagnosisTest {

    private static final BranchId XID = new BranchId(-7, "0a0b", "0c");

    @ParameterizedTest
    @EnumSource
    void aHolderIsNamedWithItsWaitersAndRolledBack(On on) throws Exception {
        DiagnosedBroker diagnosed = open(on);
        Dialog dialog = diagnosed.send("Server");
        BrokerSession holder = diagnosed.broker.session(null);
        holder.begin();
        UUID group = holder.resume(dialog.handle()).groupId();
        List<Future<?>> senders = Stream.of("a", "b")
                .<Future<?>>map(text -> diagnosed.threads.submit(() ->
                        diagnosed.broker.session(null).resume(dialog.handle()).send("DEFAULT", text)))
                .toList();

        await().untilAsserted(() -> assertThat(diagnosed.broker.engine().views().lockHolders())
                .anySatisfy(lock -> {
                    assertThat(lock.description())
                            .contains(Thread.currentThread().getName());
                    assertThat(lock.groups()).containsExactly(group);
                    assertThat(lock.waiters()).hasSize(2);
                }));
        assertThat(diagnosed.findings()).as("it is young").isEmpty();
        await().untilAsserted(() -> assertThat(
                        diagnosed.cli("diagnose", "--patience", "0").out())
                .contains("ERROR LOCK_HELD", "It has held conversation group " + group, "Waiting for it: "));
        Finding finding = diagnosed.finding(Kind.LOCK_HELD, group.toString());
        assertThat(finding.detail().orElseThrow()).contains("aHolderIsNamed");
        followAdviceToRollBack(diagnosed, finding);

        for (Future<?> sender : senders) {
            sender.get();
        }
        assertThat(List.of(
                        diagnosed.next("ServerQueue").text(),
                        diagnosed.next("ServerQueue").text()))
                .containsExactlyInAnyOrder("a", "b");
    }

    /** The transport locks through the store alone, with no transaction of the engine's to be found by. */
    @ParameterizedTest
    @EnumSource
    void backgroundWorkIsNamedAsAHolderToo(On on) throws Exception {
        DiagnosedBroker diagnosed = open(on);
        Dialog dialog = diagnosed.send("Server");
        UUID group = dialog.groupId();
        StoreTransaction background = diagnosed.broker.engine().store().begin();
        assertThat(background.tryLockDialog(dialog.handle())).isInstanceOf(DialogLock.Locked.class);
        Future<?> sender = diagnosed.threads.submit(
                () -> diagnosed.broker.session(null).resume(dialog.handle()).send("DEFAULT", "a"));

        Finding finding = diagnosed.finding(Kind.LOCK_HELD, "Waiting for it");
        background.rollback();

        assertThat(finding.cause()).contains(group.toString());
        sender.get();
        assertThat(diagnosed.next("ServerQueue").text()).isEqualTo("a");
    }

    @Test
    void aListenerThatHangsIsInterruptedAndItsMessageComesAgain() throws Exception {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        diagnosed.run("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (BACKOFF = 1)");
        List<String> attempts = new CopyOnWriteArrayList<>();
        diagnosed.send("Server", "order");
        diagnosed.listen(delivery -> {
            attempts.add(Thread.currentThread().isInterrupted() ? "interrupted" : "calm");
            while (attempts.size() == 1 && !Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
        });
        await().until(() -> attempts.size() == 1);

        followAdviceToRollBack(diagnosed, diagnosed.finding(Kind.LOCK_HELD, "No statement is waiting"));

        await().until(() -> diagnosed
                .broker
                .engine()
                .views()
                .queue("ServerQueue")
                .page(1)
                .rows()
                .isEmpty());
        assertThat(attempts).containsExactly("calm", "calm");
        assertThat(diagnosed.cli("unlock", UUID.randomUUID().toString()).err()).contains("No open transaction");
    }

    @ParameterizedTest
    @EnumSource
    void aBranchInDoubtIsRolledBackAndReportedOverARestartUntilForgotten(On on) throws Exception {
        DiagnosedBroker diagnosed = open(on);
        prepareReceive(diagnosed);
        assertThat(diagnosed.findings()).as("it is young").isEmpty();
        diagnosed.broker.close();
        diagnosed.open();

        Finding finding = diagnosed.finding(Kind.BRANCH_IN_DOUBT, "It holds conversation group");
        assertThat(finding.object()).isEqualTo("XA branch -7:0a0b:0c");
        assertThat(diagnosed.session.receive("ServerQueue").messages()).isEmpty();
        assertThat(diagnosed
                        .cli("force-branch", "--rollback", "--", XID.toString())
                        .status())
                .isZero();
        assertThat(diagnosed.next("ServerQueue").text()).isEqualTo("order");

        diagnosed.broker.close();
        diagnosed.open();
        XAResource recovery = new XASession(diagnosed.broker.connect()).xaResource();
        assertThat(recovery.recover(XAResource.TMSTARTRSCAN)).containsExactly(XID);
        assertCode(XAException.XA_HEURRB, () -> recovery.commit(XID, false));
        assertCode(XAException.XA_HEURRB, () -> recovery.rollback(XID));
        assertThat(diagnosed.findings())
                .extracting(Finding::severity, Finding::kind)
                .containsExactly(tuple(Severity.INFO, Kind.BRANCH_FORCED));
        recovery.forget(XID);
        assertThat(recovery.recover(XAResource.TMSTARTRSCAN)).isEmpty();
        assertCode(XAException.XAER_NOTA, () -> recovery.forget(XID));
        assertThat(diagnosed.findings()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aBranchIsNoErrorWhileRecoveryIsStillToCome(On on) throws Exception {
        DiagnosedBroker diagnosed = open(on);
        prepareReceive(diagnosed);
        diagnosed.broker.close();
        diagnosed.open();

        Finding finding = diagnosed.finding(Kind.BRANCH_IN_DOUBT, "has not been told its outcome");

        assertThat(finding.severity()).isEqualTo(Severity.WARNING);
        assertThat(finding.remedyForm()).isEqualTo(Finding.RemedyForm.ADVICE);
        DiagnosedBroker.Outcome printed = diagnosed.cli("diagnose", "--patience", "0");
        assertThat(printed.out()).contains("WARNING BRANCH_IN_DOUBT").doesNotContainIgnoringCase("force");
        assertThat(printed.status()).isZero();
        new XASession(diagnosed.broker.connect()).xaResource().rollback(XID);
    }

    @Test
    void anOldBranchBecomesAnErrorOnlyFiveMinutesAfterTheStart() throws Exception {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        prepareReceive(diagnosed);
        diagnosed.broker.close();
        try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + diagnosed.store() + "/parley.db");
                Statement statement = store.createStatement()) {
            assertThat(statement.executeUpdate("UPDATE branch SET prepared_at = prepared_at - 3600000"))
                    .isOne();
        }
        diagnosed.open();

        diagnosed.advance(Duration.ofMinutes(4));
        assertThat(diagnosed.finding(Kind.BRANCH_IN_DOUBT, "60 minutes ago").severity())
                .isEqualTo(Severity.WARNING);
        diagnosed.advance(Duration.ofMinutes(1));
        assertThat(diagnosed.finding(Kind.BRANCH_IN_DOUBT, "60 minutes ago").severity())
                .isEqualTo(Severity.ERROR);
    }

    @Test
    void aBranchOfAServerThatIsDownIsAnErrorWithNoCommandToPaste() throws Exception {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        prepareReceive(diagnosed);
        diagnosed.broker.close();

        DiagnosedBroker.Outcome printed = diagnosed.cli("diagnose");

        assertThat(printed.out())
                .contains("ERROR BRANCH_IN_DOUBT", "Remedy: Start the server that prepared it")
                .doesNotContain("--rollback", "--commit");
        assertThat(printed.status()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, true", "POSTGRES, false"})
    void aManagerThatIsStillRunningHearsOfAForcedCommit(On on, boolean managerCommits) throws Exception {
        DiagnosedBroker diagnosed = open(on);
        XAResource resource = prepareReceive(diagnosed);
        assertCode(XAException.XAER_PROTO, () -> resource.forget(XID));

        assertThat(diagnosed.cli("force-branch", "--commit", "--", "-7:0A0B:0C").status())
                .isZero();

        assertThat(diagnosed.next("ClientQueue").text()).isEqualTo("receipt");
        assertThat(diagnosed
                        .cli("force-branch", "--rollback", "--", XID.toString())
                        .err())
                .contains("No branch");
        assertCode(
                XAException.XA_HEURCOM,
                managerCommits ? () -> resource.commit(XID, false) : () -> resource.rollback(XID));
        Finding finding = diagnosed.finding(Kind.BRANCH_FORCED, "forced it to commit");
        assertThat(finding.remedyForm()).isEqualTo(Finding.RemedyForm.ADVICE);
        assertThat(finding.remedy()).contains("Only if its transaction log is lost", "forget-branch");
        assertThat(diagnosed.cli("forget-branch", "--", XID.toString()).status())
                .isZero();
        assertThat(diagnosed.broker.engine().views().branches()).isEmpty();
    }

    @Test
    void anOldSnapshotIsNamedAndEnded() throws Exception {
        DiagnosedBroker diagnosed = open(On.POSTGRES);
        try (Connection report = DiagnosedBroker.postgres();
                Statement statement = report.createStatement()) {
            statement.execute("SET application_name = 'Yearly report'");
            statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM pg_class");
            assertThat(diagnosed.findings()).as("it is young").isEmpty();

            followAdviceToRollBack(
                    diagnosed,
                    await().until(
                                    () -> diagnosed.findings(Kind.VACUUM_HELD_BACK),
                                    found -> found.stream()
                                            .anyMatch(
                                                    finding -> finding.object().contains("Yearly report")))
                            .get(0));

            await().until(() -> !report.isValid(5));
        }
    }

    /** Does what the advice says, with the group or the process that it names. */
    private static void followAdviceToRollBack(DiagnosedBroker diagnosed, Finding finding) throws SQLException {
        assertThat(finding.remedyForm()).isEqualTo(Finding.RemedyForm.ADVICE);
        assertThat(finding.remedy()).startsWith("Let it finish").contains("undoes all its work");
        Matcher named = Pattern.compile("group (\\S+) to the command unlock|process (\\d+) .* pg_terminate_backend")
                .matcher(finding.remedy());
        assertThat(named.find()).as(finding.remedy()).isTrue();
        if (named.group(1) != null) {
            assertThat(diagnosed.cli("unlock", named.group(1)).status()).isZero();
        } else {
            assertThat(diagnosed.sql("SELECT pg_terminate_backend(" + named.group(2) + ")"))
                    .isEqualTo("t");
        }
    }

    private static XAResource prepareReceive(DiagnosedBroker diagnosed) throws XAException {
        diagnosed.send("Server", "order");
        XABrokerSession session = new XASession(diagnosed.broker.connect());
        XAResource resource = session.xaResource();
        resource.start(XID, XAResource.TMNOFLAGS);
        session.receive("ServerQueue")
                .waitUpTo(DiagnosedBroker.WAIT)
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
