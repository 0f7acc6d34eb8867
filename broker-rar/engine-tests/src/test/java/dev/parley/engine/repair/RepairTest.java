package dev.parley.engine.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BulkRepair;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.ParkedGroup;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.Received;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.request.Selection;
import dev.parley.engine.transaction.Transaction;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** The base of the tests of bulk repairs. A message of ServerQueue or PostQueue gets one attempt. */
abstract class RepairTest extends BrokerTest {

    @BeforeEach
    void define() {
        execute("""
                CREATE QUEUE DLQ; CREATE SERVICE DLQ ON QUEUE DLQ ([DEFAULT]);
                CREATE QUEUE PostQueue; CREATE SERVICE Post ON QUEUE PostQueue ([DEFAULT]);
                CREATE QUEUE OtherQueue; CREATE SERVICE Other ON QUEUE OtherQueue ([DEFAULT], Talk);""");
        onPoison("DEAD_LETTER");
    }

    void onPoison(String action) {
        for (String queue : List.of("ServerQueue", "PostQueue")) {
            execute("ALTER QUEUE " + queue + " WITH POISON_MESSAGE_HANDLING (STATUS = ON, ACTION = " + action
                    + ", MAX_ATTEMPTS = 1)");
        }
    }

    BrokerRepairs repairs() {
        return broker.engine().repairs();
    }

    static OutgoingMessage text(String body) {
        return OutgoingMessage.of("DEFAULT", body);
    }

    /** Posts in one transaction. A body such as a1 goes into the group a. */
    void post(String... bodies) {
        session.begin();
        for (String body : bodies) {
            session.post(
                    "Post", body.matches("[a-z]\\d+") ? text(body).withGroupKey(body.substring(0, 1)) : text(body));
        }
        session.commit();
    }

    /** Fails the queue's next message, and returns once its poison action is complete. */
    void failNext(String queue, String cause) {
        Transaction transaction = broker.engine().transactions().begin();
        assertThat(transaction.<List<Received>>run(statements ->
                        statements.receive(new Selection(QualifiedName.parse(queue), null, null, 1, false))))
                .hasSize(1);
        transaction.rollback(RollbackCause.of(new RuntimeException("wrapped", new IllegalStateException(cause))));
        advanceAndSweep(Duration.ofMillis(1));
    }

    void failAll(String queue, int count, String cause) {
        for (int i = 0; i < count; i++) {
            failNext(queue, cause + " " + i);
        }
    }

    List<String> bodiesIn(String queue) {
        return views().queue(queue).stream()
                .filter(message -> message.kind() == MessageKind.APPLICATION)
                .sorted(Comparator.comparingLong(MessageInfo::queuingOrder))
                .map(MessageInfo::text)
                .toList();
    }

    String causeId(String part) {
        return views().failures().groups().stream()
                .filter(group -> group.cause().contains(part))
                .findFirst()
                .orElseThrow()
                .causeId();
    }

    /** Skips the poison message of the only parked group. */
    UUID skipParked() {
        ParkedGroup parked = views().parkedGroups().stream().findFirst().orElseThrow();
        return repairs().skip(parked.id(), parked.messageId());
    }

    static BulkRepair.Progress run(BulkRepair repair) {
        return repair.run(progress -> {});
    }

    static void assertOutcome(BulkRepair.Progress progress, long done, Map<BulkRepair.Obstacle, Long> left) {
        assertThat(progress.left()).as("%s", progress).isEqualTo(left);
        assertThat(progress.done()).isEqualTo(done);
    }

    static String[] numbered(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "abc".charAt(i % 3) + String.valueOf(i))
                .toArray(String[]::new);
    }

    /** Fills DLQ without failing each message. */
    void deadLetters(String... bodies) {
        post(bodies);
        assertOutcome(run(repairs().move("PostQueue", "DLQ")), bodies.length, Map.of());
    }
}
