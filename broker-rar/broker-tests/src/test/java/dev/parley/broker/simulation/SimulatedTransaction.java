package dev.parley.broker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.Savepoint;
import dev.parley.XABrokerSession;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.Handles;
import dev.parley.engine.store.BranchId;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.destination.DestinationFactory;
import dev.parley.jms.message.AllowedClasses;
import dev.parley.jms.message.JmsTextMessage;
import dev.parley.jms.message.ReceiveContext;
import dev.parley.jms.message.SendHeaders;
import dev.parley.jms.routing.MessageSource;
import dev.parley.jms.routing.PreparedSend;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.XASession;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** An XA transaction on one broker, and the model's record of what it has done and holds. */
final class SimulatedTransaction {
    /** A message that a JMS consumer has taken, and what its application is shown of it. */
    record Consumed(Received received, Optional<Message> shown) {}

    private record Effect(Object subject, Runnable change) {}

    private static final ReceiveContext RECIPIENT = new ReceiveContext(
            new AllowedClasses(List.of(), null),
            () -> {},
            new DestinationFactory(ParleyQueue::new, ParleyTopic::new, null));

    final SimulatedBroker simulated;
    final XABrokerSession session;

    /** The groups that it certainly holds, and the services of all that it may hold. */
    final Set<UUID> groups = new HashSet<>();

    final Set<String> services = new HashSet<>();
    boolean prepared;

    private final BranchId id;
    private final BrokerConnection connection;
    private final List<Effect> effects = new ArrayList<>();
    private int savedEffects;
    private Map<Side, Side.State> changed = new LinkedHashMap<>();
    private Savepoint savepoint;
    private Map<Side, Side.State> saved;

    SimulatedTransaction(SimulatedBroker simulated, int number) throws XAException {
        this.simulated = simulated;
        id = new BranchId(1, HexFormat.of().toHexDigits(number), "01");
        connection = simulated.connection();
        session = new XASession(connection);
        session.xaResource().start(id, XAResource.TMNOFLAGS);
    }

    Side.State view(Side side) {
        return changed.getOrDefault(side, side.committed);
    }

    Side.State change(Side side) {
        return changed.computeIfAbsent(side, unchanged -> unchanged.committed.copy());
    }

    /** Changes the ledger if this commits. */
    void onCommit(Object subject, Runnable change) {
        effects.add(new Effect(subject, change));
    }

    boolean has(Object subject) {
        return effects.stream().anyMatch(effect -> effect.subject().equals(subject));
    }

    /** Sends as a JMS producer. The group may be null, and {@code dueAt} zero. */
    void send(Destination destination, int number, String text, String group, long dueAt, long expiresAt)
            throws JMSException {
        Message message = new JmsTextMessage(text);
        message.setIntProperty(LedgerEntry.NUMBER, number);
        message.setBooleanProperty("even", number % 2 == 0);
        if (group != null) {
            message.setStringProperty(JmsHeaders.GROUP_ID, group);
        }
        long now = simulated.engine.clock().millis();
        SendHeaders stamp = new SendHeaders(
                destination,
                Handles.plain(simulated.engine.ids().get()),
                DeliveryMode.PERSISTENT,
                Message.DEFAULT_PRIORITY,
                now,
                Math.max(now, dueAt),
                expiresAt == Side.NEVER ? 0 : expiresAt);
        PreparedSend send = simulated.sends.prepare(DestinationAddress.of(destination), message, stamp, Set.of());
        connection.transaction().run(send::run);
    }

    /**
     * Runs one receive of a JMS consumer. The model then also sees the messages that the JMS layer hides from the
     * application.
     */
    Optional<Consumed> consume(MessageSource source) {
        try {
            return connection
                    .transaction()
                    .run(statements -> statements
                            .take(source.source().orElseThrow())
                            .map(received -> new Consumed(
                                    received,
                                    source.present(statements, received, RECIPIENT)
                                            .map(Message.class::cast))));
        } catch (BrokerException e) {
            assertQueueIsOff(e);
            return Optional.empty();
        }
    }

    static void assertQueueIsOff(BrokerException e) {
        if (e.errorNumber() != BrokerException.QUEUE_DISABLED) {
            throw e;
        }
    }

    /** Sets a savepoint, or goes back to the one that is set. */
    String useSavepoint() {
        if (savepoint == null) {
            savepoint = session.savepoint();
            savedEffects = effects.size();
            saved = new LinkedHashMap<>();
            changed.forEach((side, state) -> saved.put(side, state.copy()));
            return "sets a savepoint";
        }
        savepoint.rollback();
        savepoint = null;
        changed = saved;
        effects.subList(savedEffects, effects.size()).clear();
        return "goes back to its savepoint";
    }

    /** Returns false if it had changed nothing, and is over. */
    boolean prepare() throws XAException {
        session.xaResource().end(id, XAResource.TMSUCCESS);
        prepared = session.xaResource().prepare(id) == XAResource.XA_OK;
        if (!prepared) {
            applyToModel();
        }
        return prepared;
    }

    /** After a successful prepare this must not throw, whatever has happened since. */
    void commit() throws XAException {
        resource(XAResource.TMSUCCESS).commit(id, !prepared);
        applyToModel();
    }

    void rollback() throws XAException {
        try {
            resource(XAResource.TMFAIL).rollback(id);
        } catch (XAException e) {
            assertThat(!prepared && e.errorCode >= XAException.XA_RBBASE)
                    .as("it has rolled back: %s", e)
                    .isTrue();
        }
    }

    private XAResource resource(int endFlag) throws XAException {
        if (prepared) {
            XAResource recovering = simulated.session().xaResource();
            assertThat(recovering.recover(XAResource.TMSTARTRSCAN)).contains(id);
            return recovering;
        }
        session.xaResource().end(id, endFlag);
        return session.xaResource();
    }

    private void applyToModel() {
        changed.forEach((side, state) -> side.committed = state);
        effects.forEach(effect -> effect.change().run());
    }

    @Override
    public String toString() {
        return simulated + "/" + Integer.parseInt(id.global(), 16);
    }
}
