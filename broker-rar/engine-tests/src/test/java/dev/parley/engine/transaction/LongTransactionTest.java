package dev.parley.engine.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import dev.parley.Savepoint;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.Received;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.testing.Allocated;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A statement costs the same however many came before it, and whatever other transactions hold. */
class LongTransactionTest extends BrokerTest {

    private static final int STEP = 60;

    @Test
    void aReceiveCostsTheSameAfterManyGroups() {
        requests(10 * STEP);
        BrokerSession draining = inTransaction();
        List<String> texts = new ArrayList<>();

        assertFlat(() -> texts.add(first(draining, "ServerQueue").text()));

        assertThat(texts).isEqualTo(numbers(0, 10 * STEP));
        assertThat(draining.receive("ServerQueue").first()).isEmpty();
    }

    @Test
    void aReceiveCostsTheSameAfterManyDialogsOfOneGroup() {
        repliesInOneGroup(10 * STEP);
        BrokerSession draining = inTransaction();
        List<String> texts = new ArrayList<>();

        assertFlat(() -> texts.add(first(draining, "ClientQueue").text()));

        assertThat(texts).containsExactlyInAnyOrderElementsOf(numbers(0, 10 * STEP));
        assertThat(draining.receive("ClientQueue").first()).isEmpty();
    }

    @Test
    void aSavepointCostsTheSameAfterManyStatements() {
        BrokerSession sending = inTransaction();
        Dialog one = talk(sending).begin();

        assertFlat(() -> {
            sending.savepoint();
            send(talk(sending).begin(), "kept");
            send(one, "kept");
            Savepoint before = sending.savepoint();
            send(talk(sending).begin(), "undone");
            send(one, "undone");
            before.rollback();
        });

        sending.commit();
        assertThat(views().queue("ServerQueue").stream().map(message -> message.text()))
                .hasSize(20 * STEP)
                .containsOnly("kept");
    }

    @Test
    void aLongRunGetsAgainWhatASavepointHasPutBack() {
        requests(100);
        repliesInOneGroup(100);
        for (String queue : List.of("ServerQueue", "ClientQueue")) {
            BrokerSession draining = inTransaction();
            List<String> kept = new ArrayList<>(receiveSingly(draining, queue, 50));
            Savepoint middle = draining.savepoint();
            assertThat(receiveSingly(draining, queue, 100)).hasSize(50);

            middle.rollback();

            kept.addAll(receiveSingly(draining, queue, 100));
            assertThat(kept).containsExactlyInAnyOrderElementsOf(numbers(0, 100));
            draining.commit();
        }
    }

    @Test
    void aLongRunGetsWhatArrivesOnItsOwnDialogs() {
        List<Dialog> clients = requests(80);
        BrokerSession draining = inTransaction();
        Dialog timed = first(draining, "ServerQueue").dialog();
        timed.setTimer(Duration.ofSeconds(5));
        assertThat(receiveSingly(draining, "ServerQueue", 100)).hasSize(79);

        threadsRun(() -> send(session.resume(clients.get(3).handle()), "late"));
        assertThat(receiveSingly(draining, "ServerQueue", 9)).containsExactly("late");

        advance(Duration.ofSeconds(5));
        assertThat(receiveSingly(draining, "ServerQueue", 9)).containsExactly("TIMER");
    }

    @Test
    void aDeliveryCostsTheSameBehindManyHeldGroups() {
        ReceiveSource source = source(Set.of());
        Transaction holder = broker.engine().transactions().begin();
        long[] costs = new long[2];
        for (int round = 0; round < 2; round++) {
            int held = round == 0 ? 130 : 1_000;
            requests(held + 21);
            IntStream.range(0, held)
                    .forEach(i -> assertThat(holder.deliver(source)).hasSize(1));
            deliver(source);
            costs[round] = Allocated.by(20, () -> assertThat(deliver(source)).hasSize(1));
        }
        assertThat(costs[1]).isLessThan(2 * costs[0]);
        assertThat(deliver(source)).isEmpty();

        holder.rollback(RollbackCause.excused("A test."));
        holder.delivered(null);

        assertThat(deliver(source))
                .extracting(received -> received.message().sequence())
                .containsExactly(0L);
    }

    @Test
    void aListenerGetsItsContractBehindTheMessagesOfAnother() {
        execute("CREATE CONTRACT Other (Request SENT BY ANY); ALTER SERVICE Server (ADD CONTRACT Other)");
        requests(100);
        ReceiveSource source = source(Set.of("Other"));
        Dialog first = send(talk(session).on("Other").begin(), "a", "b");
        requests(100);
        send(talk(session).on("Other").begin(), "c");

        assertThat(Stream.generate(() -> deliver(source)).limit(4).map(List::size))
                .containsExactly(1, 1, 1, 0);
        send(first, "d");
        assertThat(deliver(source))
                .extracting(received -> received.message().sequence())
                .containsExactly(2L);
        assertThat(views().queue("ServerQueue").stream()).hasSize(200);
    }

    /** Runs a step many times, and compares the last half with the second tenth. */
    private static void assertFlat(Runnable step) {
        Allocated.by(STEP, step);
        long early = Allocated.by(STEP, step);
        Allocated.by(3 * STEP, step);
        assertThat(Allocated.by(5 * STEP, step) / 5).isLessThan(2 * early);
    }

    private void threadsRun(Runnable work) {
        assertThat(threads.submit(work)).succeedsWithin(PATIENCE);
    }

    private ReceiveSource source(Set<String> contracts) {
        return ReceiveSource.of(broker.engine().catalogs(), QualifiedName.parse("ServerQueue"), contracts, 1);
    }

    private List<Received> deliver(ReceiveSource source) {
        Transaction transaction = broker.engine().transactions().begin();
        List<Received> delivery = transaction.deliver(source);
        transaction.commit();
        transaction.delivered(null);
        return delivery;
    }

    private List<Dialog> requests(int count) {
        BrokerSession sending = inTransaction();
        List<Dialog> clients = numbers(0, count).stream()
                .map(text -> send(talk(sending).begin(), text))
                .toList();
        sending.commit();
        return clients;
    }

    private void repliesInOneGroup(int count) {
        execute("CREATE QUEUE Helpers; CREATE SERVICE Helper ON QUEUE Helpers (Talk)");
        UUID group = UUID.randomUUID();
        BrokerSession sending = inTransaction();
        numbers(0, count)
                .forEach(text -> send(talk(sending).to("Helper").inGroup(group).begin(), text));
        sending.commit();
        sending.begin();
        for (int i = 0; i < count; i++) {
            ReceivedMessage request = first(sending, "Helpers");
            send(request.dialog(), request.text());
        }
        sending.commit();
    }

    private static ReceivedMessage first(BrokerSession on, String queue) {
        return on.receive(queue).first().orElseThrow();
    }

    private static List<String> receiveSingly(BrokerSession on, String queue, int most) {
        return describe(Stream.generate(() -> on.receive(queue).first())
                .limit(most)
                .takeWhile(message -> message.isPresent())
                .map(message -> message.orElseThrow())
                .toList());
    }

    private static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(String::valueOf).toList();
    }
}
