package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.Engine;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.node.Signals;
import dev.parley.engine.store.Budget;
import dev.parley.engine.table.Tables;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.TemporaryQueue;
import java.util.ConcurrentModificationException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What JMS clients make at run time costs the same whatever else exists, and leaves nothing behind. */
@Tag("every-store")
class ObjectCostTest extends JmsTest {

    private static final int IN_USE = 150;
    private static final int IDLE = 1000;

    @Test
    void noJobAllocatesMoreAmongManyOtherObjects() {
        JMSConsumer orders = context.createConsumer(ORDERS);
        JMSConsumer news = context.createConsumer(NEWS);
        Map<String, Runnable> jobs = new LinkedHashMap<>();
        jobs.put("a temporary queue", () -> useTemporaryQueue(() -> {}));
        jobs.put("a subscription", () -> context.createConsumer(NEWS).close());
        jobs.put("a durable subscription", () -> {
            context.createSharedDurableConsumer(NEWS, "once").close();
            context.unsubscribe("once");
        });
        jobs.put("a connection", () -> {
            try (JMSContext client = factory.createContext()) {
                client.setClientID("once");
            }
        });
        jobs.put(
                "a queue's message", () -> assertThat(roundTrip(ORDERS, orders)).isEqualTo("x"));
        jobs.put("a topic's message", () -> assertThat(roundTrip(NEWS, news)).isEqualTo("x"));
        jobs.put("an idle sweep", () -> broker.engine().sweeper().sweep());
        Map<String, Long> alone = new LinkedHashMap<>();
        jobs.forEach((name, job) -> alone.put(name, Allocations.usual(() -> {}, job)));

        broker.engine()
                .catalogs()
                .edit(draft -> IntStream.range(0, IDLE).forEach(i -> draft.createQueue(QualifiedName.parse("q" + i))));
        addDurableSubscriptions(broker.engine(), IDLE);
        JMSContext stopped = context(JMSContext.AUTO_ACKNOWLEDGE);
        stopped.setAutoStart(false);
        for (int i = 0; i < IN_USE; i++) {
            stopped.createConsumer(new ParleyTopic("other" + i)).setMessageListener(message -> {});
        }

        SoftAssertions.assertSoftly(softly -> jobs.forEach((name, job) ->
                softly.assertThat(Allocations.usual(() -> {}, job)).as(name).isLessThan(alone.get(name) * 3 / 2)));
    }

    @Test
    void aTemporaryQueueAndItsMessageWakeNobodyElse() {
        context.createConsumer(ORDERS);
        AtomicInteger wakeUps = new AtomicInteger();
        int orders = broker.engine()
                .catalogs()
                .current()
                .services()
                .find("orders")
                .orElseThrow()
                .id();
        broker.engine().signals().subscribe(new Signals.Listener() {
            @Override
            public Set<Integer> services() {
                return Set.of(orders);
            }

            @Override
            public void arrived(int service) {
                wakeUps.incrementAndGet();
            }

            @Override
            public void changed() {
                wakeUps.incrementAndGet();
            }
        });

        useTemporaryQueue(() -> {});
        assertThat(wakeUps).hasValue(0);

        send(ORDERS, "x");
        assertThat(wakeUps).hasPositiveValue();
    }

    @Test
    void droppedOnesLeaveNeitherRowsNorMemory() {
        Set<Object> traces = new HashSet<>();
        Runnable note =
                () -> broker.engine().catalogs().current().mailboxes().all().forEach(mailbox -> {
                    traces.add(mailbox.id());
                    traces.add(mailbox.name());
                });
        useTemporaryQueue(note);
        try (JMSContext client = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            client.setClientID("shop");
            JMSConsumer durable = client.createDurableConsumer(NEWS, "feed");
            JMSConsumer selecting = client.createConsumer(NEWS, "JMSPriority = 4");
            client.createConsumer(client.createTemporaryTopic()).setMessageListener(message -> {});
            note.run();
            send(NEWS, "received", "rolled back", "unread");
            for (Runnable outcome : new Runnable[] {client::commit, client::rollback}) {
                assertThat(durable.receive(PATIENCE)).isNotNull();
                assertThat(selecting.receive(PATIENCE)).isNotNull();
                outcome.run();
            }
            assertThat(Reachable.valuesFrom(broker)).containsAnyElementsOf(traces);
            durable.close();
            client.unsubscribe("feed");
        }

        await().ignoreException(ConcurrentModificationException.class).untilAsserted(() -> {
            broker.engine().sweeper().sweep();
            assertThat(Reachable.valuesFrom(broker).stream().filter(traces::contains))
                    .isEmpty();
        });
        assertThat(broker.engine().store().servicesWithMessages()).isEmpty();
        assertThat(Tables.OF_MAILBOXES)
                .allSatisfy(table -> assertThat(broker.engine().store().views().rows(table, null, Budget.of(1)))
                        .isEmpty());
    }

    static void addDurableSubscriptions(Engine engine, int count) {
        engine.catalogs()
                .editMailboxes(draft -> IntStream.range(0, count)
                        .mapToObj(i -> new Mailbox(
                                engine.mailboxes().newId(),
                                "durable:other:" + i,
                                new Mailbox.Subscription("idle", "", "", true),
                                true,
                                Set.of(),
                                null))
                        .forEach(mailbox -> draft.set(mailbox.name(), mailbox)));
    }

    private void useTemporaryQueue(Runnable meanwhile) {
        TemporaryQueue replies = context.createTemporaryQueue();
        try (JMSConsumer consumer = context.createConsumer(replies)) {
            assertThat(roundTrip(replies, consumer)).isEqualTo("x");
        }
        meanwhile.run();
        JmsErrors.runUnchecked(replies::delete);
    }

    private String roundTrip(Destination to, JMSConsumer consumer) {
        send(to, "x");
        return consumer.receiveBody(String.class, PATIENCE);
    }
}
