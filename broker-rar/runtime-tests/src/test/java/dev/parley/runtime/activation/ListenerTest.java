package dev.parley.runtime.activation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.Delivery;
import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.Validation;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.store.Changes;
import dev.parley.runtime.broker.BrokerParts;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.store.StoreSamples;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListenerTest extends BrokerTest {

    private final List<List<String>> deliveries = new CopyOnWriteArrayList<>();

    @Test
    void noWakeUpIsLostThoughASignalIs() {
        Dialog server = server(client());
        listen(Map.of(), delivery -> deliveries.add(describe(delivery.messages())));
        client("announced");
        await().until(() -> deliveries.size() == 1 && views().activatedTasks().isEmpty());

        // Behind the engine's back, as if its node had died between the commit and the signal.
        Message.Label label = new Message.Label(MessageKind.APPLICATION, "Request", Validation.NONE);
        Message silent = new Message(1, label, new Content("silent".getBytes(UTF_8), new byte[0]), 0);
        broker.engine()
                .store()
                .begin()
                .commit(StoreSamples.changes(
                        changes -> changes.put().add(new Changes.Put(MessageBox.QUEUE, server.handle(), silent))));

        await().untilAsserted(() -> assertThat(deliveries).containsExactly(List.of("announced"), List.of("silent")));
    }

    @Test
    void theObviousListenerServesASenderThatEndsAtOnceAndOneThatWaits() {
        client("gone").end();
        Dialog patient = client("waits");
        List<Dialog> served = new CopyOnWriteArrayList<>();

        listen(Map.of(), delivery -> {
            for (ReceivedMessage message : delivery.messages()) {
                Dialog dialog = message.dialog();
                if (message.kind() != MessageKind.APPLICATION) {
                    dialog.end();
                    served.add(dialog);
                } else if (dialog.canSend()) {
                    send(dialog, "re " + message.text());
                }
            }
        });

        assertThat(next("ClientQueue").text()).isEqualTo("re waits");
        patient.end();
        await().until(() -> served.size() == 2);
        assertGone(served.toArray(Dialog[]::new));
        assertRefused(BrokerException.CLOSED, served.get(0)::canSend).hasMessageContaining("delivery is over");
    }

    @Test
    void aListenerGoesOnWithAQueueThatIsDroppedAndCreatedAgain() {
        listen(Map.of(), delivery -> deliveries.add(describe(delivery.messages())));

        broker.engine().catalogs().edit(draft -> {
            draft.drop().service(draft.services().get("Server"));
            draft.drop().queue(draft.queues().get(QualifiedName.parse("ServerQueue")));
        });
        execute("CREATE QUEUE ServerQueue WITH ACTIVATION (MAX_QUEUE_READERS = 1)");
        execute("CREATE SERVICE Server ON QUEUE ServerQueue (Talk)");
        client("again");

        await().until(() -> deliveries.equals(List.of(List.of("again"))));
        assertThat(broker.engine().views().queueMonitors())
                .extracting(monitor -> monitor.queue())
                .containsExactly("[dbo].[ServerQueue]");
        assertThat(logged()).anyMatch(line -> line.contains("[dbo].[ServerQueue] has been dropped"));
    }

    @Test
    void aDeliveryIsUpToMaxMessagesOfOneGroup() {
        client("a1", "a2", "a3");
        client("b1");

        listen(Map.of("maxMessages", "2", "maxReaders", "1"), this::record);

        await().until(() -> deliveries.size() == 3);
        assertThat(deliveries).containsExactly(List.of("a1", "a2"), List.of("a3"), List.of("b1"));
    }

    @Test
    void iterationSkipsTheRestOfADialogThatWasEnded() {
        client("a", "b").endWithError(3, "x");

        listen(Map.of(), delivery -> {
            List<ReceivedMessage> seen = new ArrayList<>();
            for (ReceivedMessage message : delivery.messages()) {
                seen.add(message);
                message.dialog().end();
            }
            deliveries.add(describe(seen));
        });

        await().until(() -> !deliveries.isEmpty());
        assertThat(deliveries).containsExactly(List.of("ERROR 3"));
    }

    @Test
    void afterAFailedBatchTheGoodCommitAndTheRightOneIsBlamed() {
        client("good", "bad", "after");
        AtomicReference<ReceivedMessage> retried = new AtomicReference<>();

        listen(Map.of(), delivery -> {
            record(delivery);
            for (ReceivedMessage message : delivery.messages()) {
                if (message.text().equals("bad") && message.attempt() == 1) {
                    throw new IllegalStateException("out of stock");
                }
                retried.compareAndSet(null, message.attempt() > 1 ? message : null);
            }
        });

        awaitFailures(1);
        advance(Duration.ofSeconds(1));
        await().until(() -> deliveries.size() == 5);
        assertThat(deliveries)
                .containsExactly(
                        List.of("good", "bad", "after"),
                        List.of("good"),
                        List.of("bad"),
                        List.of("bad"),
                        List.of("after"));
        assertThat(retried.get().text()).isEqualTo("bad");
        assertThat(retried.get().lastFailure().orElseThrow())
                .contains("IllegalStateException: out of stock", "ListenerTest");
    }

    @Test
    void aListenerThatReceivesMoreByItselfStillBacksOffAndIsCounted() {
        client("a", "b");

        listen(Map.of("maxMessages", "1"), delivery -> {
            delivery.session()
                    .receive("ServerQueue")
                    .inGroup(delivery.groupId())
                    .messages();
            throw new IllegalStateException("always");
        });

        for (int attempt = 1; attempt < 5; attempt++) {
            awaitFailures(attempt);
            advance(Duration.ofSeconds(100));
        }
        await().until(() -> logged().anyMatch(line -> line.contains("now disabled")));
    }

    @Test
    void anInterruptThatOneDeliveryLeavesDoesNotReachTheNext() {
        client("a");
        client("b");
        List<Boolean> interrupted = new CopyOnWriteArrayList<>();

        listen(Map.of("maxReaders", "1"), delivery -> {
            interrupted.add(Thread.currentThread().isInterrupted());
            Thread.currentThread().interrupt();
        });

        await().until(() -> interrupted.size() == 2);
        assertThat(interrupted).containsOnly(false);
    }

    @Test
    void aReaderThatCannotBeStartedFailsNoSenderAndIsStartedLater() {
        AtomicBoolean broken = new AtomicBoolean();
        Executor flaky = reader -> {
            if (broken.getAndSet(false)) {
                throw new IllegalStateException("no thread to be had");
            }
            threads.execute(reader);
        };
        execute("ALTER QUEUE ServerQueue WITH ACTIVATION (STATUS = OFF)");
        try (Activations activations = BrokerParts.activations(broker.engine(), broker::connect, flaky)) {
            activations.start(ActivationOptions.parse(Map.of("queue", "ServerQueue")), connection -> this::record);
            broken.set(true);

            execute("ALTER QUEUE ServerQueue WITH ACTIVATION (STATUS = ON)");
            client("a");

            await().until(() -> deliveries.equals(List.of(List.of("a"))));
        }
    }

    @Test
    void backOffHoldsOneGroupForTwoMinutesInAllAndSurvivesARestart() {
        Instant start = now();
        List<Long> attemptSeconds = new CopyOnWriteArrayList<>();
        client("poison");
        DialogListener listener = delivery -> {
            if (describe(delivery.messages()).contains("poison")) {
                attemptSeconds.add(Duration.between(start, now()).toSeconds());
                throw new IllegalStateException("database down");
            }
            record(delivery);
        };
        listen(Map.of("maxReaders", "1"), listener);
        awaitFailures(2);
        restart();
        listen(Map.of("maxReaders", "1"), listener);

        // The older, failing group would go first in any second in which it was due.
        for (int second = 5; second <= 125; second += 5) {
            int expected = second / 5;
            client("other");
            await().until(() -> deliveries.size() == expected);
            advance(Duration.ofSeconds(5));
            awaitFailures(second < 30 ? 3 : 4);
        }

        await().until(() -> logged().anyMatch(line -> line.contains("now disabled") && line.contains("database down")));
        assertThat(attemptSeconds).containsExactly(0L, 0L, 5L, 30L, 125L);
        execute("ALTER QUEUE ServerQueue WITH STATUS = ON");
        await().until(() -> attemptSeconds.size() == 7);
    }

    @ParameterizedTest
    @CsvSource({"3, 9, 3", "8, 2, 2", "8, 9, 5"})
    void readersGrowWithTheGroupsUpToTheLowerLimit(int maxReaders, int queueLimit, int expected) {
        execute("ALTER QUEUE ServerQueue WITH ACTIVATION (MAX_QUEUE_READERS = " + queueLimit + ")");
        IntStream.range(0, 5)
                .forEach(i ->
                        client(IntStream.range(0, 20).mapToObj(String::valueOf).toArray(String[]::new)));
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();

        listen(Map.of("maxReaders", String.valueOf(maxReaders), "maxMessages", "1"), delivery -> {
            most.accumulateAndGet(inside.incrementAndGet(), Math::max);
            await().until(() -> most.get() >= expected);
            record(delivery);
            inside.decrementAndGet();
        });

        await().until(() -> deliveries.size() == 100);
        assertThat(most).hasValue(expected);
        await().alias("an idle queue has no reader").until(() -> !isAnyReaderRunning());
    }

    @ParameterizedTest
    @CsvSource({"STATUS = OFF, STATUS = ON", "MAX_QUEUE_READERS = 0, MAX_QUEUE_READERS = 1"})
    void aPausedActivationLeavesMessagesAloneUntilItIsResumed(String pause, String resume) {
        execute("ALTER QUEUE ServerQueue WITH ACTIVATION (" + pause + ")");
        listen(Map.of(), this::record);
        client("for the session");
        // A timer that has fired shows that a whole sweep, which wakes listeners, has passed.
        for (int sweep = 0; sweep < 2; sweep++) {
            client().setTimer(Duration.ZERO);
            next("ClientQueue");
        }
        assertThat(receive("ServerQueue")).containsExactly("for the session");
        client("for the listener");

        execute("ALTER QUEUE ServerQueue WITH ACTIVATION (" + resume + ")");

        await().until(() -> !deliveries.isEmpty());
        assertThat(deliveries).containsExactly(List.of("for the listener"));
    }

    @Test
    void eightReadersWithRandomRollbacksKeepOrderAndNeverShareAGroup() {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (STATUS = OFF)");
        Set<UUID> inside = ConcurrentHashMap.newKeySet();
        AtomicInteger shared = new AtomicInteger();
        Random random = new Random(7);
        listen(Map.of("maxMessages", "3"), delivery -> {
            shared.addAndGet(inside.add(delivery.groupId()) ? 0 : 1);
            delivery.messages().forEach(message -> send(message.dialog(), message.text()));
            inside.remove(delivery.groupId());
            if (random.nextInt(6) == 0) {
                throw new IllegalStateException("at random");
            }
        });
        List<Dialog> clients = Stream.generate(this::client).limit(40).toList();
        List<String> texts = IntStream.range(0, 25).mapToObj(String::valueOf).toList();
        texts.forEach(text -> clients.forEach(client -> send(client, text)));

        Map<Dialog, List<String>> replies = new HashMap<>();
        await().until(() -> {
            advance(Duration.ofSeconds(30));
            session.receive("ClientQueue")
                    .messages()
                    .forEach(reply -> replies.computeIfAbsent(reply.dialog(), unused -> new ArrayList<>())
                            .add(reply.text()));
            return replies.values().stream().mapToInt(List::size).sum() >= 1000;
        });

        assertThat(replies.values()).hasSize(40).containsOnly(texts);
        assertThat(shared).hasValue(0);
    }

    @Test
    void stoppingWaitsForTheDeliveryAndDoesNotBlameItsMessage() throws Exception {
        client("a");
        CompletableFuture<Void> release = new CompletableFuture<>();
        Activation activation = listen(Map.of(), delivery -> {
            record(delivery);
            release.join();
            throw new IllegalStateException("shutting down");
        });
        await().until(() -> !deliveries.isEmpty());
        Thread stopper = new Thread(activation::close);
        stopper.start();
        await().until(() -> stopper.getState() == Thread.State.TIMED_WAITING);

        release.complete(null);
        stopper.join();

        assertThat(session.receive("ServerQueue").first().orElseThrow().attempt())
                .isEqualTo(1);
    }

    @Test
    void aListenerThatIsNotReadyIsAskedAgain() {
        AtomicInteger requests = new AtomicInteger();
        client("a");

        broker.activate(ActivationOptions.parse(Map.of("queue", "ServerQueue")), connection -> {
            if (requests.incrementAndGet() == 1) {
                throw new ListenerEndpoint.UnavailableException(new IllegalStateException("starting"));
            }
            return this::record;
        });

        await().until(() -> deliveries.equals(List.of(List.of("a"))));
    }

    @Test
    void anEndpointServesReaderAfterReaderUntilItIsOutdatedOrItsListenerStops() {
        List<String> events = new CopyOnWriteArrayList<>();
        AtomicInteger made = new AtomicInteger();
        AtomicInteger outdated = new AtomicInteger();
        Activation activation = broker.activate(
                ActivationOptions.parse(Map.of("queue", "ServerQueue", "maxReaders", "1")),
                connection -> new ListenerEndpoint() {
                    final int number = made.incrementAndGet();

                    @Override
                    public void onDelivery(Delivery delivery) {
                        events.add(number + " got " + describe(delivery.messages()));
                    }

                    @Override
                    public boolean isOutdated() {
                        return number == outdated.get();
                    }

                    @Override
                    public void release() {
                        events.add(number + " released");
                    }
                });

        for (String text : List.of("a", "b", "c")) {
            outdated.set(text.equals("c") ? 1 : 0);
            client(text);
            await().until(() -> events.toString().contains("[" + text + "]") && !isAnyReaderRunning());
        }
        activation.close();

        assertThat(events).containsExactly("1 got [a]", "1 got [b]", "1 released", "2 got [c]", "2 released");
    }

    @Test
    void wrongActivationPropertiesAreNamed() {
        assertRefused(208, () -> listen(Map.of("queue", "Nowhere"), this::record))
                .hasMessageContaining("[Nowhere]");
        assertThatThrownBy(() -> listen(Map.of("maxReaders", "0"), this::record))
                .hasMessageContaining("'maxReaders' is '0'");
        assertThatThrownBy(() -> listen(Map.of("maxreaders", "1"), this::record))
                .hasMessageContaining("'maxreaders' is unknown");
        assertThatThrownBy(() -> listen(Map.of("queue", " "), this::record)).hasMessageContaining("'queue' is missing");
    }

    private void record(Delivery delivery) {
        deliveries.add(describe(delivery.messages()));
    }

    private void awaitFailures(int count) {
        await().until(() -> logged().anyMatch(line -> line.startsWith("Attempt " + count + " ")));
    }

    private static boolean isAnyReaderRunning() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().endsWith(".activation.Reader"));
    }
}
