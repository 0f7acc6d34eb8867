package dev.parley.broker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.selector.Selector;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.routing.MessageSource;
import jakarta.jms.JMSException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;

/** Receives the messages of dialogs, by RECEIVE or as a JMS consumer, and checks each against the model. */
final class DialogReader {
    static final List<String> QUEUES = List.of("Replies", "Requests", "Spare");

    private final Model model;
    private final Sides sides;
    private final OpenTransactions transactions;
    private final Ledger ledger;
    private final Random random;
    private final InstantSource clock;
    private final Consumer<String> trace;

    DialogReader(Model model) {
        this.model = model;
        sides = model.sides();
        transactions = model.transactions();
        ledger = model.ledger();
        random = model.random();
        clock = model.clock();
        trace = model.trace();
    }

    /** Returns whether there was a message. */
    boolean receiveAny(SimulatedTransaction work, String queue, int most) throws JMSException {
        work.services.add((queue.equals("Replies") ? "Client" : "Server") + work.simulated);
        try {
            return receiveSomehow(work, queue, most);
        } catch (BrokerException e) {
            SimulatedTransaction.assertQueueIsOff(e);
            return false;
        }
    }

    private boolean receiveSomehow(SimulatedTransaction work, String queue, int most) throws JMSException {
        int choice = random.nextInt(6);
        if (choice < 2) {
            return consume(work, queue);
        }
        if (choice < 5) {
            return receive(work, work.session.receive(queue).top(most).messages());
        }
        Optional<UUID> group = work.session.nextGroup(queue);
        group.ifPresent(id -> transactions.hold(work, id));
        return group.isPresent()
                && receive(
                        work, work.session.receive(queue).inGroup(group.get()).messages());
    }

    boolean receiveAll(SimulatedTransaction work, String queue) {
        return receive(work, work.session.receive(queue).messages());
    }

    private boolean receive(SimulatedTransaction work, List<ReceivedMessage> messages) {
        for (ReceivedMessage message : messages) {
            if (message.kind() == MessageKind.REMINDER) {
                ledger.reminders.arrived(model, work, message.groupId(), Arrival.of(message));
                continue;
            }
            Dialog dialog = message.dialog();
            Side side = sides.of(dialog.conversationId(), dialog.isInitiator());
            Arrival arrival = Arrival.of(message);
            arrive(work, side, dialog.handle(), dialog.groupId(), arrival);
            if (arrival.kind() == MessageKind.APPLICATION) {
                DialogEntry entry = ledger.delivered(arrival);
                work.onCommit(entry, () -> entry.received(side));
            }
        }
        return !messages.isEmpty();
    }

    /**
     * The JMS layer hands the application only unexpired application messages. For any other message it may end the
     * dialog.
     */
    private boolean consume(SimulatedTransaction work, String queue) throws JMSException {
        MessageSource source = work.simulated.sources.open(
                new DestinationAddress(DestinationAddress.Kind.BROKER_QUEUE, queue, null, false), Selector.ALL, null);
        SimulatedTransaction.Consumed consumed = work.consume(source).orElse(null);
        if (consumed == null) {
            return false;
        }
        Arrival arrival = Arrival.of(consumed.received().message());
        if (arrival.kind() == MessageKind.REMINDER) {
            assertThat(consumed.shown())
                    .as("a JMS consumer is shown a reminder")
                    .isPresent();
            ledger.reminders.arrived(model, work, consumed.received().group(), arrival);
            return true;
        }
        DialogFacts dialog = consumed.received().dialog();
        Side side = sides.of(dialog.conversation(), dialog.initiator());
        trace.accept(work + " is a JMS consumer");
        arrive(work, side, dialog.handle(), consumed.received().group(), arrival);
        boolean shown = false;
        switch (arrival.kind()) {
            case APPLICATION -> {
                DialogEntry entry = ledger.delivered(arrival);
                shown = entry.expiresAt > clock.millis();
                if (shown) {
                    work.onCommit(entry, () -> entry.received(side));
                } else {
                    work.onCommit(entry, () -> entry.expired(side, ledger.counts));
                    work.change(side).endKeepingMessages(Side.End.ERROR, Side.MESSAGE_EXPIRED);
                }
            }
            case END_DIALOG -> work.change(side).end(Side.End.PLAIN);
            case ERROR -> work.change(side).endKeepingMessages(Side.End.PLAIN, 0);
            case TIMER, REMINDER -> {}
        }
        assertThat(consumed.shown().isPresent())
                .as("%s is shown the message", side)
                .isEqualTo(shown);
        return true;
    }

    private void arrive(SimulatedTransaction work, Side side, UUID handle, UUID group, Arrival message) {
        trace.accept(work + " receives " + message.kind() + " " + message.sequence() + " on " + side);
        if (side.handle == null) {
            side.handle = handle;
            side.committed.group = group;
        }
        assertThat(handle).as("%s has one endpoint", side).isEqualTo(side.handle);
        transactions.hold(work, group);
        side.receive(work.change(side), message, clock.millis());
    }
}
