package dev.parley.wildfly.extension.move;

import dev.parley.wildfly.extension.model.ArtemisLeftovers;
import dev.parley.wildfly.spi.MessageImport;
import jakarta.transaction.TransactionManager;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.ClientSessionFactory;
import org.apache.activemq.artemis.api.core.client.ServerLocator;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.jboss.logging.Logger;

/** One attempt to empty Artemis. A queue that cannot go on is left as it is, and the others go on. */
final class Move {
    private static final Logger LOG = Logger.getLogger(Move.class.getPackageName());
    private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(2);

    private final ActiveMQServer server;
    private final MessageImport parley;
    private final TransactionManager transactions;
    private final InDoubt inDoubt;
    private final Consumer<String> progress;

    /** What has stopped each queue, by its name. */
    private final Map<String, String> obstacles = new LinkedHashMap<>();

    private long moved;

    Move(
            ActiveMQServer server,
            MessageImport parley,
            TransactionManager transactions,
            InDoubt inDoubt,
            Consumer<String> progress) {
        this.server = server;
        this.parley = parley;
        this.transactions = transactions;
        this.inDoubt = inDoubt;
        this.progress = progress;
    }

    /** Empty if Artemis is. Otherwise it says how many messages remain, and why. */
    Optional<String> run() {
        try {
            long all = waiting();
            // With nothing to move, a boot need not wait for Parley's database.
            if (all == 0 && !hasSubscriptions() && inDoubt.isEmpty()) {
                return Optional.empty();
            }
            progress.accept("Moving Artemis's %d messages to %s.".formatted(all, parley.store()));
            moveAll();
            inDoubt.recover();
        } catch (Exception e) {
            LOG.warn("The move has stopped.", e);
            return Optional.of(
                    "The move has stopped, and %d messages remain in Artemis. %s".formatted(waiting(), causes(e)));
        }
        progress.accept("Moved %d messages.".formatted(moved));
        long left = waiting();
        return left == 0
                ? Optional.empty()
                : Optional.of("%d messages remain in Artemis. %s Remove each cause."
                        .formatted(left, String.join(" ", obstacles.values())));
    }

    private void moveAll() throws Exception {
        // The only connector is the one in this JVM that the install has added.
        TransportConfiguration[] inVm =
                server.getConfiguration().getConnectorConfigurations().values().toArray(TransportConfiguration[]::new);
        try (ServerLocator locator = ActiveMQClient.createServerLocatorWithoutHA(inVm);
                ClientSessionFactory sessions = locator.createSessionFactory()) {
            try (ClientSession session = sessions.createXASession()) {
                inDoubt.recoverAfterBoot(named(session));
            }
            // A message that expires meanwhile goes to an expiry queue, which may have had its turn.
            do {
                for (ArtemisQueue queue : open()) {
                    move(queue, sessions);
                }
            } while (open().stream().anyMatch(queue -> queue.waiting() > 0));
        }
    }

    private void move(ArtemisQueue queue, ClientSessionFactory sessions) throws InDoubt.Unresolved {
        Counterpart counterpart = Counterpart.of(queue.queue());
        if (queue.waiting() == 0 && !counterpart.isSubscription()) {
            return;
        }
        try {
            long before = moved;
            drain(queue, counterpart, sessions);
            if (counterpart.isSubscription()) {
                // Otherwise the next boot would bring back a subscription that its application has ended meanwhile.
                server.destroyQueue(queue.queue().getName());
            }
            progress.accept("%s: all %d moved.".formatted(counterpart, moved - before));
        } catch (InDoubt.Unresolved e) {
            throw e;
        } catch (Exception e) {
            LOG.debugf(e, "%s has stopped.", counterpart);
            String obstacle = "%s keeps %d in Artemis: %s".formatted(counterpart, queue.waiting(), causes(e));
            obstacles.put(queue.name(), obstacle);
            progress.accept(obstacle);
        }
    }

    private void drain(ArtemisQueue queue, Counterpart counterpart, ClientSessionFactory sessions) throws Exception {
        try (ClientSession session = sessions.createXASession()) {
            Batches batches = new Batches(queue, session, named(session), counterpart.open(parley), transactions);
            long reported = System.nanoTime();
            try {
                while (batches.moveNext()) {
                    // A commit returns normally even if it has left a branch to recovery.
                    inDoubt.recover();
                    if (System.nanoTime() - reported >= BETWEEN_REPORTS.toNanos()) {
                        progress.accept("%s: %d moved so far.".formatted(counterpart, batches.moved()));
                        reported = System.nanoTime();
                    }
                }
            } finally {
                moved += batches.moved();
            }
        }
    }

    private XAResource named(ClientSession session) {
        return parley.named(
                session,
                ArtemisLeftovers.FACTORY,
                "ActiveMQ Artemis",
                server.getVersion().getFullVersion());
    }

    private List<ArtemisQueue> open() {
        return ArtemisQueue.allOf(server).stream()
                .filter(queue -> !obstacles.containsKey(queue.name()))
                .toList();
    }

    private boolean hasSubscriptions() {
        return ArtemisQueue.allOf(server).stream()
                .anyMatch(queue -> Counterpart.of(queue.queue()).isSubscription());
    }

    private long waiting() {
        return ArtemisQueue.allOf(server).stream()
                .mapToLong(ArtemisQueue::waiting)
                .sum();
    }

    /** A transaction manager's own message does not say why it rolled back. Its causes and suppressed failures do. */
    private static String causes(Throwable failure) {
        String text = Objects.toString(failure.getMessage(), failure.toString());
        for (Throwable cause : Stream.concat(Stream.ofNullable(failure.getCause()), Stream.of(failure.getSuppressed()))
                .toList()) {
            String more = causes(cause);
            if (!text.contains(more)) {
                text = more.contains(text) ? more : text + " " + more;
            }
        }
        return text;
    }
}
