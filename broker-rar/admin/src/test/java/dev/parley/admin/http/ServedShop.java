package dev.parley.admin.http;

import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.OutgoingMessage;
import dev.parley.admin.BrokerViews;
import dev.parley.runtime.activation.Activation;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** A real broker with a shop's services, served over HTTP on a free loopback port. Its clock can be put forward. */
final class ServedShop implements AutoCloseable {

    static final String ADMIN = "admin-0123456789abcdef";
    static final String READ_ONLY = "read-0123456789abcdef";
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final String DEFINITIONS = """
            CREATE MESSAGE TYPE [//shop/Reserve];
            CREATE MESSAGE TYPE [//shop/Reserved];
            CREATE MESSAGE TYPE [//shop/Charge];
            CREATE CONTRACT [//shop/Ordering] (
                [//shop/Reserve] SENT BY INITIATOR, [//shop/Reserved] SENT BY TARGET, [//shop/Charge] SENT BY INITIATOR);
            CREATE QUEUE OrderQueue WITH RETENTION = ON;
            CREATE QUEUE InventoryQueue;
            CREATE QUEUE PaymentQueue WITH POISON_MESSAGE_HANDLING (STATUS = ON, ACTION = PARK, MAX_ATTEMPTS = 1);
            CREATE SERVICE [//shop/Orders] ON QUEUE OrderQueue;
            CREATE SERVICE [//shop/Inventory] ON QUEUE InventoryQueue ([//shop/Ordering]);
            CREATE SERVICE [//shop/Payments] ON QUEUE PaymentQueue ([//shop/Ordering]);
            """;

    final List<String> log = new CopyOnWriteArrayList<>();
    final Broker broker;
    final BrokerSession session;

    private final AtomicLong ahead = new AtomicLong();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Logger logger = (Logger) LoggerFactory.getLogger("ROOT");
    private final AppenderBase<ILoggingEvent> recorder = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            log.add(event.getFormattedMessage());
        }
    };

    ServedShop(Path directory) {
        this(directory, Map.of());
    }

    ServedShop(Path directory, Map<String, String> more) {
        Map<String, String> settings =
                new HashMap<>(Map.of("httpPort", "0", "httpAdminToken", ADMIN, "httpReadToken", READ_ONLY));
        settings.putAll(more);
        recorder.start();
        logger.addAppender(recorder);
        try {
            broker = Brokers.serve(
                            Settings.resolve(settings, directory),
                            () -> threads,
                            () -> Instant.now().plusMillis(ahead.get()))
                    .await(RetryingStart.DEFAULT_WAIT);
        } catch (RuntimeException e) {
            release();
            throw e;
        }
        execute(DEFINITIONS);
        session = broker.session(null);
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .until(condition);
    }

    URI address() {
        return log.stream()
                .filter(line -> line.startsWith("Parley's console is at "))
                .map(line -> URI.create(line.substring(line.indexOf("http"))))
                .findFirst()
                .orElseThrow();
    }

    BrokerViews views() {
        return broker.engine().views();
    }

    void execute(String statements) {
        broker.definitions().execute(statements);
    }

    void advance(Duration time) {
        ahead.addAndGet(time.toMillis());
    }

    Dialog begin(String to, UUID group) {
        return session.dialog()
                .from("//shop/Orders")
                .to(to)
                .on("//shop/Ordering")
                .inGroup(group)
                .begin();
    }

    /** Begins a dialog with Inventory in a group of its own. */
    Dialog reserve(String... bodies) {
        Dialog dialog = begin("//shop/Inventory", UUID.randomUUID());
        for (String body : bodies) {
            dialog.send("//shop/Reserve", body);
        }
        return dialog;
    }

    /** Sends a charge whose listener throws an exception that quotes the body. Returns the group that this parks. */
    UUID park(UUID ordersGroup, String body) {
        Dialog dialog = begin("//shop/Payments", ordersGroup);
        dialog.send(OutgoingMessage.of("//shop/Charge", body).withHeader("request", body));
        UUID group = views().endpoints().ofConversation(dialog.conversationId()).stream()
                .filter(side -> !side.isInitiator())
                .findFirst()
                .orElseThrow()
                .groupId();
        try (Activation failing = listen("PaymentQueue", delivery -> {
            throw new IllegalStateException("The card was declined: " + body);
        })) {
            eventually(() -> views().parkedGroups().stream()
                    .anyMatch(parked -> parked.id().equals(group)));
        }
        return group;
    }

    Activation listen(String queue, DialogListener listener) {
        return broker.activate(ActivationOptions.parse(Map.of("queue", queue)), connection -> listener::onDelivery);
    }

    @Override
    public void close() {
        broker.close();
        release();
    }

    private void release() {
        threads.shutdown();
        logger.detachAppender(recorder);
    }

    UUID poisonOf(UUID group) {
        return views().parkedGroups().stream()
                .filter(parked -> parked.id().equals(group))
                .findFirst()
                .orElseThrow()
                .messageId();
    }
}
