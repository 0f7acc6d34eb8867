package dev.parley.amqp;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.ReceivedMessage;
import dev.parley.amqp.RawClient.Got;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.broker.TestStore;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Released;
import org.apache.qpid.proton.engine.Receiver;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Consumers that settle at random, in and out of transactions, and come and go. On PostgreSQL they are on two nodes, beside
 * a RECEIVE that never waits. No group is ever with two of them, and each is accepted once and in order.
 */
@Tag("every-store")
class RandomConsumersTest extends AmqpTest {
    private static final int GROUPS = 12;

    private final Map<String, Object> holders = new ConcurrentHashMap<>();
    private final Map<String, List<String>> done = new ConcurrentHashMap<>();
    private final AtomicInteger left = new AtomicInteger();

    @Test
    void groupsKeepTheirPromise() throws Exception {
        run(1, 25);
    }

    @Test
    @Tag("stress")
    @Timeout(600)
    void groupsKeepTheirPromiseForLong() throws Exception {
        run(2, 1_000);
    }

    private void run(long seed, int perGroup) throws Exception {
        List<String> texts = new ArrayList<>();
        for (int number = 0; number < perGroup; number++) {
            for (int group = 0; group < GROUPS; group++) {
                texts.addAll(List.of("g" + group + ":" + number, "single " + group + " " + number));
            }
        }
        send(ORDERS, texts.toArray(String[]::new));
        left.set(texts.size());
        broker.definitions()
                .execute(
                        "ALTER QUEUE orders WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1000, BACKOFF = 1, MAX_BACKOFF = 1)");
        Broker second = TestStore.KIND == TestStore.Kind.SQLITE ? broker : openNode();
        List<AmqpServer> ports = List.of(server, serve(second, Map.of()));

        ExecutorCompletionService<Boolean> consumers = new ExecutorCompletionService<>(threads);
        for (int index = 0; index < 4; index++) {
            Random random = new Random(seed * 10 + index);
            InetSocketAddress port = ports.get(index % 2).address();
            boolean transacted = index >= 2;
            var unused = consumers.submit(() -> consume(port, random, transacted));
        }
        var unused = consumers.submit(() -> receive(second));
        try {
            for (int count = 0; count < 5; count++) {
                consumers.take().get();
            }
        } finally {
            left.set(0);
        }

        assertThat(done).isEqualTo(texts.stream().collect(Collectors.groupingBy(RandomConsumersTest::groupOf)));
        awaitWaiting(ORDERS);
    }

    private boolean consume(InetSocketAddress port, Random random, boolean transacted) throws IOException {
        try (RawClient client = new RawClient(port).open("app", PASSWORD)) {
            while (left.get() > 0) {
                Binary transaction = transacted ? client.declare() : null;
                Receiver link = client.receiver("orders", 0);
                List<Got> held = new ArrayList<>();
                List<Got> enlisted = new ArrayList<>();
                for (int step = 0; step < 60 && left.get() > 0; step++) {
                    for (Got got : client.drain(link)) {
                        assertThat(holders.putIfAbsent(groupOf(got), link))
                                .as("who else has %s", got.value())
                                .isIn(null, transacted ? link : null);
                        held.add(got);
                    }
                    if (!held.isEmpty() && (held.size() > 4 || random.nextBoolean())) {
                        Got got = held.remove(random.nextInt(held.size()));
                        if (transacted) {
                            client.accept(got, transaction);
                            enlisted.add(got);
                        } else {
                            settle(client, got, random.nextInt(10));
                        }
                    }
                    if (transacted && random.nextInt(3) == 0) {
                        discharge(client, link, transaction, enlisted, held, random.nextInt(6) == 0);
                        transaction = client.declare();
                    }
                }
                if (transacted) {
                    discharge(client, link, transaction, enlisted, held, true);
                }
                held.forEach(got -> holders.remove(groupOf(got)));
                link.close();
                assertThat(client.closed(link).getDescription()).isNull();
                link.free();
            }
        }
        return true;
    }

    private void settle(RawClient client, Got got, int choice) {
        if (choice > 1) {
            record((String) got.value());
        }
        holders.remove(groupOf(got));
        client.settle(
                got,
                choice == 0 ? Released.getInstance() : choice == 1 ? OutcomeTest.failed() : Accepted.getInstance());
    }

    /** After a rollback it releases what it has fetched ahead, as Qpid JMS does. */
    private void discharge(
            RawClient client, Receiver link, Binary transaction, List<Got> enlisted, List<Got> held, boolean fail) {
        if (!fail) {
            enlisted.forEach(got -> record((String) got.value()));
        }
        List<Got> givenUp = new ArrayList<>(enlisted);
        givenUp.addAll(fail ? held : List.of());
        Set<String> kept = fail
                ? Set.of()
                : held.stream().map(RandomConsumersTest::groupOf).collect(toSet());
        givenUp.stream()
                .map(RandomConsumersTest::groupOf)
                .filter(group -> !kept.contains(group))
                .forEach(group -> holders.remove(group, link));
        assertThat(client.discharge(transaction, fail)).isInstanceOf(Accepted.class);
        enlisted.clear();
        if (fail) {
            held.forEach(got -> client.settle(got, Released.getInstance()));
            held.clear();
        }
    }

    /** It takes whatever is free, and so finds any moment at which an unsettled message is not locked. */
    private boolean receive(Broker node) {
        try (BrokerSession session = node.session(null)) {
            while (left.get() > 0) {
                session.begin();
                for (ReceivedMessage message : session.receive("orders").top(1).messages()) {
                    assertThat(holders)
                            .as("who else has %s", message.text())
                            .doesNotContainKey(groupOf(message.text()));
                    if (left.get() % 5 == 0) {
                        record(message.text());
                        session.commit();
                        session.begin();
                    }
                }
                session.rollback();
            }
        }
        return true;
    }

    private void record(String text) {
        done.computeIfAbsent(groupOf(text), group -> new CopyOnWriteArrayList<>())
                .add(text);
        left.decrementAndGet();
    }

    private static String groupOf(Got got) {
        return groupOf((String) got.value());
    }

    private static String groupOf(String text) {
        return text.contains(":") ? text.substring(0, text.indexOf(':')) : text;
    }
}
