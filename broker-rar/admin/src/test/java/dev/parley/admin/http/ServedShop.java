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
import dev.parley.admin.MessageInfo;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.subscription.Mailboxes;
import dev.parley.runtime.activation.Activation;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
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
            CREATE QUEUE DLQ;
            CREATE SERVICE DLQ ON QUEUE DLQ ([DEFAULT]);
            CREATE QUEUE MailQueue WITH POISON_MESSAGE_HANDLING (STATUS = ON, ACTION = DEAD_LETTER, MAX_ATTEMPTS = 1);
            CREATE SERVICE [//shop/Mail] ON QUEUE MailQueue ([//shop/Ordering], [DEFAULT]);
            CREATE SERVICE [//shop/Orders] ON QUEUE OrderQueue;
            CREATE SERVICE [//shop/Inventory] ON QUEUE InventoryQueue ([//shop/Ordering]);
            CREATE SERVICE [//shop/Payments] ON QUEUE PaymentQueue ([//shop/Ordering]);
            """;

    final List<String> log = new CopyOnWriteArrayList<>();
    final Broker broker;
    final BrokerSession session;

    private final AtomicLong ahead = new AtomicLong();
    private volatile CompletableFuture<?> thawed = CompletableFuture.completedFuture(null);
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
            broker = Brokers.serve(Settings.resolve(settings, directory), () -> threads, this::now)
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

    /** Until the result is run, whatever asks the broker's clock hangs, as in a process that has been stopped. */
    Runnable freeze() {
        CompletableFuture<Boolean> frozen = new CompletableFuture<>();
        thawed = frozen;
        return () -> frozen.complete(true);
    }

    private Instant now() {
        thawed.join();
        return Instant.now().plusMillis(ahead.get());
    }

    /** Makes a dead letter of each, for the cause that is its first line. */
    void failMail(String... bodies) {
        Stream.of(bodies).forEach(body -> failMail(OutgoingMessage.of("DEFAULT", body)));
    }

    /** A message that succeeds goes first, since a queue on which all fail has its poison action held back. */
    void failMail(OutgoingMessage message) {
        try (Activation failing = listen("MailQueue", delivery -> {
            String text = delivery.messages().iterator().next().text();
            if (!text.isEmpty()) {
                throw new IllegalStateException(text.lines().findFirst().orElseThrow());
            }
        })) {
            for (OutgoingMessage next : List.of(OutgoingMessage.of("DEFAULT", ""), message)) {
                session.post("//shop/Mail", next);
                eventually(() -> views().queue("MailQueue").stream().findAny().isEmpty());
            }
        }
    }

    void postMail(String... bodies) {
        Stream.of(bodies).forEach(body -> session.post("//shop/Mail", OutgoingMessage.of("DEFAULT", body)));
    }

    /** The bodies in a queue, in the order of their arrival. */
    List<String> bodiesIn(String queue) {
        return views().queue(queue).stream()
                .sorted(Comparator.comparingLong(MessageInfo::queuingOrder))
                .map(MessageInfo::text)
                .toList();
    }

    /** Makes a durable subscription, and gives it these messages. */
    void subscribe(String topic, String name, String selector, String... bodies) {
        Mailboxes mailboxes = broker.engine().mailboxes();
        Mailbox mailbox = new Mailbox(
                mailboxes.newId(), name, new Mailbox.Subscription(topic, selector, "", false), true, Set.of(), null);
        mailboxes.change(name, none -> mailbox);
        PlainSend send = new PlainSend(mailbox.id(), "", null, 5, 0, ConversationEndpoint.NEVER);
        broker.engine().transactions().runAlone(statements -> {
            Stream.of(bodies).forEach(body -> statements.post(send, OutgoingMessage.of("DEFAULT", body)));
            return send;
        });
    }

    /** Sends what is meant for the service Bank to a port of this machine, and returns a dialog with it. */
    Dialog beginWithBank(int port) throws IOException {
        execute("""
                CREATE ENDPOINT Door STATE = STARTED AS TCP (LISTENER_PORT = %d, LISTENER_IP = (127.0.0.1))
                    FOR SERVICE_BROKER (ENCRYPTION = DISABLED);
                CREATE ROUTE ToBank WITH SERVICE_NAME = 'Bank', ADDRESS = 'TCP://127.0.0.1:%d'
                """.formatted(freePort(), port));
        return session.dialog()
                .from("//shop/Orders")
                .to("Bank")
                .on("//shop/Ordering")
                .encryption(false)
                .begin();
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

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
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
