package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sessions that send, select, commit and roll back at random, beside a list that says what each must get. The queue is
 * deep enough for searches to go on from their positions.
 */
@Tag("every-store")
class SearchModelTest extends JmsTest {

    private static final Queue QUEUE = new ParleyQueue("S");
    private static final int STEPS = 700;

    private record Sent(int number, String group, boolean onDialog, int priority, int colour, String correlation) {}

    private static final Map<String, Predicate<Sent>> SELECTORS = Map.of(
            "", message -> true,
            "colour = 0", message -> message.colour() == 0,
            "colour > 1", message -> message.colour() > 1,
            "JMSCorrelationID = 'c1'", message -> message.correlation().equals("c1"),
            "JMSCorrelationID IN ('c0', 'c2') AND colour < 3",
                    message -> !message.correlation().equals("c1") && message.colour() < 3);

    private final class Session {
        final JMSContext context = context(JMSContext.SESSION_TRANSACTED);
        final List<Sent> received = new ArrayList<>();
    }

    private final List<Sent> waiting = new ArrayList<>();
    private final List<Session> sessions = new ArrayList<>();
    private final Map<String, Dialog> dialogs = new HashMap<>();
    private final Set<Sent> failed = new HashSet<>();
    private Random random;
    private int sent;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("search.seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachReceiveGetsTheMessageThatItShould(int seed) {
        random = new Random(seed);
        boolean withDialogs = seed % 2 == 1;
        broker.definitions()
                .execute("CREATE QUEUE Q WITH POISON_MESSAGE_HANDLING (STATUS = OFF, BACKOFF = 0);"
                        + " CREATE SERVICE S ON QUEUE Q ([DEFAULT])");
        IntStream.range(0, 3).forEach(i -> sessions.add(new Session()));
        List<String> selectors = SELECTORS.keySet().stream().sorted().toList();
        JMSContext sender = context(JMSContext.SESSION_TRANSACTED);
        BrokerSession onDialogs = nativeSession();
        sendPlain(sender, 300);

        for (int step = 0; step < STEPS; step++) {
            int who = random.nextInt(sessions.size());
            Session session = sessions.get(who);
            int choice = random.nextInt(100);
            if (choice < 6) {
                sendPlain(sender, 1 + random.nextInt(15));
            } else if (choice < 14 && withDialogs) {
                sendOnDialogs(onDialogs, 1 + random.nextInt(10));
            } else if (choice >= 99 - who * who * 5) {
                finish(session, random.nextBoolean());
            } else {
                receive(session, selectors.get(random.nextInt(selectors.size())), withDialogs);
            }
        }

        sessions.forEach(session -> finish(session, false));
        for (int left = waiting.size(); left >= 0; left--) {
            receive(sessions.get(0), "", withDialogs);
        }
        assertThat(waiting).isEmpty();
    }

    private void sendPlain(JMSContext sender, int count) {
        for (int i = 0; i < count; i++) {
            int kind = random.nextInt(10);
            String shared = kind < 4 ? "deep" : kind < 6 ? "g" + random.nextInt(20) : null;
            Sent message = next(shared == null ? "alone" + sent : shared, false, random.nextInt(8) == 0 ? 7 : 4);
            var producer = sender.createProducer()
                    .setPriority(message.priority())
                    .setJMSCorrelationID(message.correlation())
                    .setProperty("colour", message.colour());
            (shared == null ? producer : producer.setProperty("JMSXGroupID", shared))
                    .send(QUEUE, String.valueOf(message.number()));
        }
        sender.commit();
    }

    private void sendOnDialogs(BrokerSession session, int count) {
        session.begin();
        for (int i = 0; i < count; i++) {
            Sent message = next("d" + random.nextInt(30), true, 4);
            dialogs.computeIfAbsent(
                            message.group(),
                            name -> session.dialog().from("S").to("S").begin())
                    .send(OutgoingMessage.of("DEFAULT", String.valueOf(message.number()))
                            .withHeader("colour", message.colour())
                            .withHeader("JMSCorrelationID", message.correlation()));
        }
        session.commit();
    }

    private Sent next(String group, boolean onDialog, int priority) {
        Sent message = new Sent(sent++, group, onDialog, priority, random.nextInt(4), "c" + random.nextInt(3));
        waiting.add(message);
        return message;
    }

    private void finish(Session session, boolean commit) {
        // A message that has failed twice is received alone, which the list does not know of.
        if (commit || !Collections.disjoint(failed, session.received)) {
            session.context.commit();
        } else {
            failed.addAll(session.received);
            session.context.rollback();
            waiting.addAll(session.received);
        }
        session.received.clear();
    }

    private void receive(Session session, String selector, boolean withDialogs) {
        List<Sent> allowed = firstOfEachGroup(session, SELECTORS.get(selector));
        String body;
        try (JMSConsumer consumer = session.context.createConsumer(QUEUE, selector)) {
            body = consumer.receiveBodyNoWait(String.class);
        }
        if (allowed.isEmpty()) {
            assertThat(body).isNull();
            return;
        }
        List<String> expected = allowed.stream()
                .map(message -> String.valueOf(message.number()))
                .toList();
        // Dialogs are served by the age of their queues, and any free group may go first behind a deep one that is
        // held.
        boolean exact =
                !withDialogs && !(selector.isEmpty() && heldByOthers(session).contains("deep"));
        assertThat(body).as(selector).isIn(exact ? expected.subList(0, 1) : expected);
        Sent message = allowed.get(expected.indexOf(body));
        waiting.remove(message);
        session.received.add(message);
    }

    /** What the session may get from each group that is not held by another, the best first. */
    private List<Sent> firstOfEachGroup(Session session, Predicate<Sent> selects) {
        waiting.sort(
                Comparator.comparingInt((Sent message) -> -message.priority()).thenComparingInt(Sent::number));
        Set<String> done = heldByOthers(session);
        List<Sent> first = new ArrayList<>();
        for (Sent message : waiting) {
            boolean selected = selects.test(message);
            if ((selected || message.onDialog()) && done.add(message.group()) && selected) {
                first.add(message);
            }
        }
        return first;
    }

    private Set<String> heldByOthers(Session session) {
        Set<String> groups = new HashSet<>();
        sessions.stream()
                .filter(other -> other != session)
                .forEach(other -> other.received.forEach(message -> groups.add(message.group())));
        return groups;
    }
}
