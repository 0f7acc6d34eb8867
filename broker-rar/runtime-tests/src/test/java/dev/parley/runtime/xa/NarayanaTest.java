package dev.parley.runtime.xa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.arjuna.ats.arjuna.recovery.RecoveryManager;
import dev.parley.BrokerSession;
import dev.parley.Receive;
import dev.parley.XABrokerSession;
import dev.parley.runtime.Parley;
import dev.parley.testing.broker.ManualExamples;
import dev.parley.testing.broker.Narayana;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionManager;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Plain Java under the real transaction manager. A second broker stands in as the other XA resource. */
@Timeout(60)
class NarayanaTest {

    private static TransactionManager manager;
    private static RecoveryManager recovery;

    @TempDir
    Path directory;

    private Parley broker;
    private Parley other;

    @BeforeAll
    static void startNarayana() {
        manager = Narayana.MANAGER;
        recovery = RecoveryManager.manager(RecoveryManager.DIRECT_MANAGEMENT);
    }

    @AfterAll
    static void stopNarayana() {
        recovery.terminate();
    }

    @BeforeEach
    void open() throws IOException {
        broker = openBroker("one");
        other = openBroker("other");
    }

    @AfterEach
    void close() {
        broker.close();
        other.close();
    }

    @Test
    void twoResourcesCommitOrRollBackTogether() throws Exception {
        XABrokerSession one = broker.createXASession();
        XABrokerSession two = other.createXASession();

        order("rolled back", one, two);
        manager.rollback();
        order("committed", one, two);
        manager.commit();

        assertThat(List.of(orders(broker), orders(other))).containsOnly(List.of("<Order sku='committed'/>"));
    }

    @Test
    void aResourceThatHasGoneRollsTheOtherBack() throws Exception {
        order("lost", broker.createXASession(), other.createXASession());
        other.close();

        assertThatThrownBy(manager::commit).isInstanceOf(RollbackException.class);

        assertThat(orders(broker)).isEmpty();
    }

    @Test
    void workAfterATimeoutDoesNotCommitOnItsOwn() throws Exception {
        XABrokerSession session = broker.createXASession();
        manager.setTransactionTimeout(1);
        order("late", session);
        manager.setTransactionTimeout(0);

        await().pollInSameThread().until(() -> manager.getStatus() == Status.STATUS_ROLLEDBACK);

        assertThatThrownBy(() -> place("later", session)).hasMessageContaining("rolled back");
        manager.rollback();
        assertThat(orders(broker)).isEmpty();
    }

    @Test
    void theManualsRecoveryFinishesACommitThatARestartInterrupted() throws Exception {
        List<String> blocks = ManualExamples.blocks("guides/plain-java.md", "java");
        assertThat(blocks).hasSize(3);
        String commit =
                "public static void run(Parley broker, TransactionManager transactionManager, XAResource database) throws Exception {%s}";
        ManualExamples.run(directory, commit.formatted(blocks.get(1)), broker, manager, new CrashingResource(broker));
        broker = openBroker("one");
        assertThat(orders(broker)).as("in doubt").isEmpty();

        ManualExamples.run(directory, "public static void run(Parley broker) {" + blocks.get(2) + "}", broker);
        recovery.scan();

        assertThat(orders(broker)).containsExactly("<Order sku='BOOK'/>");
        assertThat(broker.createXASession().xaResource().recover(XAResource.TMSTARTRSCAN))
                .isEmpty();
    }

    private Parley openBroker(String name) throws IOException {
        Parley opened = Parley.open(directory.resolve(name));
        opened.applyDefinitions(ManualExamples.script(directory));
        return opened;
    }

    private static void order(String sku, XABrokerSession... sessions) throws Exception {
        manager.begin();
        for (XABrokerSession session : sessions) {
            manager.getTransaction().enlistResource(session.xaResource());
            place(sku, session);
        }
    }

    private static void place(String sku, BrokerSession session) {
        session.dialog()
                .from("//shop/Web")
                .to("//shop/Orders")
                .on("//shop/Ordering")
                .begin()
                .send("//shop/PlaceOrder", "<Order sku='" + sku + "'/>");
    }

    private static List<String> orders(Parley from) {
        Receive receive = from.createSession().receive("OrderQueue");
        return Stream.generate(receive::first)
                .takeWhile(Optional::isPresent)
                .map(message -> message.orElseThrow().text())
                .toList();
    }
}
