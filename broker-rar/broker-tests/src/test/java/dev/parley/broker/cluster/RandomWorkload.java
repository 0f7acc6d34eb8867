package dev.parley.broker.cluster;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.GroupState;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.Savepoint;
import dev.parley.XABrokerSession;
import dev.parley.broker.sql.SqlClient;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.store.BranchId;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.XASession;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** Clients, servers and an operator that each take random steps on any node. */
final class RandomWorkload {

    /** The committed requests of each dialog, by the client's handle. {@link #replies} has the committed replies. */
    final Map<UUID, List<String>> requests = new ConcurrentHashMap<>();

    final Map<UUID, List<String>> replies = new ConcurrentHashMap<>();

    /** By the server's group: the count in its state after each request, as the replies report it. */
    final Map<String, List<Integer>> counts = new ConcurrentHashMap<>();

    final List<Throwable> surprises = new CopyOnWriteArrayList<>();

    private static final Set<Integer> EXPECTED = Set.of(BrokerException.DEADLOCK, BrokerException.QUEUE_DISABLED);
    private static final List<Consumer<Draft>> CHANGES = List.of(
            draft -> moveServer(draft, "SpareQueue"),
            draft -> moveServer(draft, "ServerQueue"),
            draft -> draft.alterQueue(queue(draft, "ServerQueue").withEnabled(false)),
            draft -> draft.alterQueue(queue(draft, "ServerQueue").withEnabled(true)),
            draft -> draft.alterQueue(queue(draft, "SpareQueue").withRetention(true)),
            draft -> draft.alterQueue(queue(draft, "SpareQueue").withRetention(false)),
            draft -> draft.enableBroker(false),
            draft -> draft.enableBroker(true),
            draft -> draft.enableBroker(true),
            draft -> {
                draft.createService("Passing", queue(draft, "ServerQueue"), List.of());
                draft.drop().service(draft.services().get("Passing"));
            });

    private final List<Broker> nodes;
    private final Random random;
    private final List<UUID> clientGroups = ids(3);
    private final List<UUID> serverGroups = ids(3);

    RandomWorkload(List<Broker> nodes, long seed) {
        this.nodes = nodes;
        random = new Random(seed);
    }

    /** Sends on a new dialog or on one of its own, and may move it. */
    void request(List<UUID> own) {
        List<UUID> used = new ArrayList<>();
        List<String> sent = new ArrayList<>();
        boolean committed = transact(session -> {
            Dialog dialog = own.isEmpty() || oneIn(4) ? BrokerTest.talk(session).begin() : session.resume(any(own));
            used.add(dialog.handle());
            for (int i = random.nextInt(4); i >= 0; i--) {
                Savepoint before = session.savepoint();
                String text = Long.toHexString(random.nextLong());
                dialog.send("Request", text);
                if (oneIn(6)) {
                    dialog.moveTo(any(clientGroups));
                }
                if (oneIn(6)) {
                    before.rollback();
                } else {
                    sent.add(text);
                }
            }
        });
        if (committed) {
            own.add(used.get(0));
            listOf(requests, used.get(0)).addAll(sent);
        }
    }

    /** As {@link #request}, with the SQL functions. */
    void requestFromSql(SqlClient sql, List<UUID> own) {
        sql.run("BEGIN ISOLATION LEVEL " + any(List.of("READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE")));
        UUID handle = own.isEmpty() || oneIn(4)
                ? UUID.fromString(sql.value(
                        "SELECT parley.begin_dialog('Client', 'Server', 'Talk', ?::uuid)",
                        oneIn(3) ? any(clientGroups) : null))
                : any(own);
        List<String> sent = new ArrayList<>();
        for (int i = random.nextInt(4); i >= 0; i--) {
            String text = Long.toHexString(random.nextLong());
            sql.run("SAVEPOINT before_send");
            sql.request(handle, text);
            if (oneIn(6)) {
                sql.run("ROLLBACK TO before_send");
            } else {
                sent.add(text);
            }
        }
        boolean commits = !oneIn(8);
        String outcome = commits ? "COMMIT" : "ROLLBACK";
        if (oneIn(3)) {
            String name = " '" + handle + "'";
            sql.run("PREPARE TRANSACTION" + name);
            outcome += " PREPARED" + name;
        }
        sql.run(outcome);
        if (commits) {
            own.add(handle);
            listOf(requests, handle).addAll(sent);
        }
    }

    void serveByReceiving() {
        transact(session -> {
            Savepoint before = session.savepoint();
            serve(session, take(session, any(List.of("ServerQueue", "SpareQueue"))));
            if (oneIn(6)) {
                before.rollback();
            }
        });
    }

    void serveAsListener(BrokerSession session, Iterable<ReceivedMessage> messages) {
        try {
            serve(session, messages);
        } catch (RuntimeException e) {
            note(e);
            throw e;
        }
        if (oneIn(6)) {
            throw new IllegalStateException("bad luck");
        }
    }

    /** Only one thread may call this, so that replies are recorded in the order of their commits. */
    void collectReplies() {
        List<ReceivedMessage> taken = new ArrayList<>();
        if (transact(session -> taken.addAll(take(session, "ClientQueue")))) {
            for (ReceivedMessage reply : taken) {
                String[] words = reply.text().split(" ", -1);
                listOf(replies, reply.dialog().handle()).add(words[0]);
                listOf(counts, words[1]).add(Integer.valueOf(words[2]));
            }
        }
    }

    void changeDefinitions() {
        any(nodes).engine().catalogs().edit(any(CHANGES));
    }

    static Queue queue(Draft draft, String name) {
        return draft.queues().get(QualifiedName.parse(name));
    }

    private static void moveServer(Draft draft, String queue) {
        Service server = draft.services().get("Server");
        draft.alterService(
                new Service(server.id(), server.name(), queue(draft, queue).id(), server.contracts()));
    }

    void retryParkedGroups() {
        any(nodes).engine().views().parkedGroups().stream()
                .forEach(group -> any(nodes).engine().repairs().retry(group.id()));
    }

    private void serve(BrokerSession session, Iterable<ReceivedMessage> messages) {
        for (ReceivedMessage message : messages) {
            Dialog dialog = message.dialog();
            if (message.kind() == MessageKind.END_DIALOG) {
                dialog.end();
            } else if (message.kind() != MessageKind.TIMER) {
                GroupState state = session.groupState(dialog.groupId());
                int count = state.text().map(Integer::valueOf).orElse(0) + 1;
                state.set(String.valueOf(count));
                dialog.send("Reply", message.text() + " " + dialog.groupId() + " " + count);
                if (oneIn(8) && !serverGroups.contains(dialog.groupId())) {
                    dialog.moveTo(any(serverGroups));
                }
                if (oneIn(8)) {
                    dialog.setTimer(Duration.ofMillis(random.nextInt(50)));
                }
            }
        }
    }

    private List<ReceivedMessage> take(BrokerSession session, String queue) {
        return session.receive(queue)
                .top(1 + random.nextInt(20))
                .waitUpTo(Duration.ofMillis(20))
                .messages();
    }

    /** Runs the work in a transaction, and returns whether that was committed. A commit has one phase or two. */
    private boolean transact(Consumer<BrokerSession> work) {
        try (XABrokerSession session = new XASession(any(nodes).connect())) {
            XAResource resource = session.xaResource();
            BranchId id = new BranchId(1, HexFormat.of().toHexDigits(random.nextLong()), "01");
            resource.start(id, XAResource.TMNOFLAGS);
            boolean sound = attempt(() -> work.accept(session)) && !oneIn(8);
            resource.end(id, XAResource.TMSUCCESS);
            boolean onePhase = oneIn(2);
            if (sound && !onePhase && resource.prepare(id) == XAResource.XA_RDONLY) {
                return true;
            }
            if (sound && !oneIn(8)) {
                resource.commit(id, onePhase);
                return true;
            }
            resource.rollback(id);
            return false;
        } catch (XAException e) {
            throw new IllegalStateException(e);
        }
    }

    private boolean attempt(Runnable work) {
        try {
            work.run();
            return true;
        } catch (RuntimeException e) {
            note(e);
            return false;
        }
    }

    private void note(RuntimeException failure) {
        if (!(failure instanceof BrokerException refusal && EXPECTED.contains(refusal.errorNumber()))) {
            surprises.add(failure);
        }
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static <K, V> List<V> listOf(Map<K, List<V>> lists, K key) {
        return lists.computeIfAbsent(key, unused -> new CopyOnWriteArrayList<>());
    }

    private static List<UUID> ids(int count) {
        return Stream.generate(UUID::randomUUID).limit(count).toList();
    }
}
