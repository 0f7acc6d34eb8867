package dev.parley.broker.disk;

import static dev.parley.broker.disk.Shop.assertFails;
import static dev.parley.broker.disk.Shop.branch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.broker.disk.FailingDisk.Fault;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.testing.fixture.NetworkedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The operating system refuses the real library's writes or syncs, in a broker that has its own process. */
@Timeout(120)
@EnabledOnOs(OS.LINUX)
class SqliteFaultTest {

    private static final String LARGE = "large ".repeat(100_000);

    @Test
    @Tag("stress")
    void aFailedWriteIsOutlastedToo(@TempDir Path directory) throws Exception {
        unpreparedWorkFailsPreparedWorkWaitsAndAllResumes(Fault.WRITE_ERROR, directory);
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_SPACE", "SYNC_ERROR"})
    void unpreparedWorkFailsPreparedWorkWaitsAndAllResumes(Fault fault, @TempDir Path directory) throws Exception {
        Path scratch = directory.toRealPath();
        FailingDisk disk = new FailingDisk(scratch.resolve("store"));

        Strace.Ending ending = Strace.java(
                scratch, disk.straceOptions(fault, "parley.db", "parley.db-wal"), FailingBroker.class, fault.name());

        assertThat(ending.status()).as(ending.output()).isZero();
        assertThat(ending.output()).containsPattern("WARN .* free space and health. Transactions fail");
        disk.repair();
        try (NetworkedBroker node =
                new NetworkedBroker(new StoreLocation.Directory(disk.directory()), scratch, Duration.ZERO)) {
            Shop shop = new Shop(node);
            XAResource recovery = node.broker.connect().xaResource();
            assertThat(recovery.recover(XAResource.TMSTARTRSCAN)).containsExactly(branch("in doubt"));
            recovery.commit(branch("in doubt"), false);
            List<String> survivors = new ArrayList<>(shop.waitingIn("ServerQueue"));
            if (fault == Fault.SYNC_ERROR) {
                // This commit is complete in the log unless a later write replaced it, which is why its outcome was
                // unknown.
                survivors.remove("last words");
            }
            assertThat(survivors).containsExactlyInAnyOrder("hello", "from afar", "afterwards", "in doubt");
            assertThat(shop.waitingIn("ClientQueue")).containsExactlyInAnyOrder("paid", "job done");
            assertThat(shop.waitingIn("WorkQueue")).isEmpty();
        }
    }

    /**
     * The broker's process. It survives one fault, and halts during a second. A failed assertion makes its exit status
     * 1.
     */
    static final class FailingBroker {

        private final FailingDisk disk;
        private final NetworkedBroker node;
        private final NetworkedBroker bank;
        private final Shop shop;
        private final Dialog fromBank;
        private final boolean certain;
        private final List<Integer> attempts = new CopyOnWriteArrayList<>();

        private FailingBroker(Path scratch, Fault fault) throws IOException {
            disk = new FailingDisk(scratch.resolve("store"));
            node = new NetworkedBroker(new StoreLocation.Directory(disk.directory()), scratch, Duration.ZERO);
            bank = new NetworkedBroker(new StoreLocation.Directory(scratch.resolve("bank")), scratch, Duration.ZERO);
            shop = Shop.defined(node);
            fromBank = shop.calledBy(bank);
            certain = fault == Fault.NO_SPACE;
        }

        public static void main(String[] arguments) {
            Strace.haltAfter(() -> new FailingBroker(Path.of(arguments[0]), Fault.valueOf(arguments[1])).live());
        }

        private void live() throws Exception {
            Shop.send(node.session, "Worker", "job");
            Shop.send(node.session, "Server", "pay");
            EndpointInfo payee = node.target(node.initiator("pay"));
            XAResource resource = shop.paying(payee);
            resource.prepare(branch("pay"));
            shop.sending("withdrawn").prepare(branch("withdrawn"));

            disk.fail();
            assertFails(XAException.XA_RETRY, () -> resource.commit(branch("pay"), false));
            assertFails(XAException.XAER_RMFAIL, () -> resource.rollback(branch("withdrawn")));
            unpreparedWorkFails();
            aListenerCountsNoFailure();
            nothingIsAcknowledged();
            assertThat(node.isLocked(payee)).isTrue();
            assertThat(resource.recover(XAResource.TMSTARTRSCAN))
                    .containsExactlyInAnyOrder(branch("pay"), branch("withdrawn"));
            assertThat(shop.waitingIn("ServerQueue")).containsExactlyInAnyOrder("hello", "pay");

            disk.repair();
            await().untilAsserted(() ->
                    assertThat(shop.waitingIn("ClientQueue")).containsExactlyInAnyOrder("paid", "job done"));
            await().until(() -> node.views().branches().isEmpty() && !node.isLocked(payee));
            resource.commit(branch("pay"), false);
            Shop.awaitAcknowledgement(bank);
            shop.aboutToSend("afterwards").commit();
            assertThat(attempts).containsOnly(1);

            bank.close();
            shop.sending("in doubt").prepare(branch("in doubt"));
            disk.fail();
            assertCommitFails(shop.aboutToSend("last words")::commit);
        }

        private void unpreparedWorkFails() throws XAException {
            assertCommitFails(shop.aboutToSend("local")::commit);
            assertCommitFails(() -> node.run("CREATE QUEUE Late"));
            assertThatThrownBy(shop.aboutToSend(LARGE)::commit)
                    .hasFieldOrPropertyWithValue("errorNumber", BrokerException.STORE_FAILED);
            XAResource alone = shop.sending("one phase");
            assertFails(
                    certain ? XAException.XA_RBROLLBACK : XAException.XAER_RMFAIL,
                    () -> alone.commit(branch("one phase"), true));
            EndpointInfo payer = node.initiator("pay");
            XAResource voter = node.work(
                    branch("no vote"), session -> session.resume(payer.handle()).send("DEFAULT", "no vote"));
            assertFails(XAException.XA_RBROLLBACK, () -> voter.prepare(branch("no vote")));
            assertThat(node.isLocked(payer)).isFalse();
        }

        private void aListenerCountsNoFailure() {
            shop.listen(delivery -> delivery.messages().forEach(job -> {
                attempts.add(job.attempt());
                job.dialog().send("DEFAULT", "job done");
            }));
            await().until(() -> attempts.size() > 5);
        }

        private void nothingIsAcknowledged() {
            long before = packetsHeard();
            fromBank.send("DEFAULT", "from afar");
            await().until(() -> packetsHeard() > before + 1
                    || bank.views().transmissionQueue().stream().findAny().isEmpty());
            assertThat(bank.views().transmissionQueue().stream().map(MessageInfo::text))
                    .containsExactly("from afar");
        }

        private long packetsHeard() {
            return node.views().connections().stream()
                    .mapToLong(ConnectionInfo::packetsReceived)
                    .sum();
        }

        private void assertCommitFails(ThrowingCallable commit) {
            assertThatThrownBy(commit)
                    .hasFieldOrPropertyWithValue(
                            "errorNumber", certain ? BrokerException.STORE_FAILED : BrokerException.OUTCOME_UNKNOWN)
                    .hasMessageContainingAll("parley.db", certain ? "disk is full" : "check before repeating");
        }
    }
}
