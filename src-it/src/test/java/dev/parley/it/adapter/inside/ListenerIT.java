package dev.parley.it.adapter.inside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import jakarta.ejb.ApplicationException;
import jakarta.ejb.EJB;
import jakarta.ejb.EJBException;
import jakarta.transaction.Status;
import jakarta.transaction.Transaction;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Formatter;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListenerIT extends InsideServer {

    @ApplicationException(rollback = false)
    static class OutOfStock extends RuntimeException {}

    @EJB
    NewTransactionRunner newTransaction;

    @Test
    void anExceptionRollsBackAndIsKeptWithoutTheContainersWrappers() {
        for (String service : List.of("Managed", "BeanManaged", "Unmanaged")) {
            failOnce(() -> {
                throw new ArithmeticException("No total");
            });

            assertThat(ask(service)).startsWith("Attempt 2 after java.lang.ArithmeticException: No total");
        }
    }

    @Test
    void theBeansOwnLogLinesCarryTheIdsOfItsMessage() {
        ScriptedListener.behaviour = (message, context) -> {
            Dialog dialog = message.dialog();
            String expected = dialog.handle() + " " + dialog.groupId() + " " + dialog.conversationId();
            reply(message, expected + "=" + logLine("%X{parley.handle} %X{parley.group} %X{parley.conversation}"));
        };

        String[] sides = ask("Managed").split("=", -1);

        assertThat(sides[1]).isEqualTo(sides[0]);
    }

    /** Logs a line, and returns what the server's own formatter makes of it. */
    private static String logLine(String pattern) throws ReflectiveOperationException {
        Logger logger = Logger.getLogger(ListenerIT.class.getName());
        Formatter formatter = Class.forName(
                        "org.jboss.logmanager.formatters.PatternFormatter",
                        true,
                        logger.getClass().getClassLoader())
                .asSubclass(Formatter.class)
                .getConstructor(String.class)
                .newInstance(pattern);
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(line, formatter);
        logger.addHandler(handler);
        logger.info("Booked");
        logger.removeHandler(handler);
        handler.close();
        return line.toString(StandardCharsets.UTF_8);
    }

    @Test
    void anApplicationExceptionRollsBackToo() {
        failOnce(() -> {
            throw new OutOfStock();
        });

        assertThat(ask("Managed")).startsWith("Attempt 2 after " + OutOfStock.class.getName());
    }

    @Test
    void anErrorRollsBackToo() {
        failOnce(() -> {
            throw new StackOverflowError("Too deep");
        });

        assertThat(ask("Managed")).startsWith("Attempt 2 after java.lang.StackOverflowError: Too deep");
    }

    @Test
    void aDeliveryThatOutlastsItsTimeoutCanDoNoMoreAndComesAgain() {
        List<Object> refusals = new CopyOnWriteArrayList<>();
        ScriptedListener.behaviour = (message, context) -> {
            if (message.attempt() > 1) {
                reply(message, "In time");
                return;
            }
            try (BrokerSession session = broker.createSession()) {
                Dialog dialog = session.resume(message.dialog().handle());
                Transaction doomed = transactions.getTransaction();
                await().atMost(PATIENCE).until(() -> doomed.getStatus() == Status.STATUS_ROLLEDBACK);
                refusals.add(assertThatThrownBy(() -> dialog.send("DEFAULT", "Late")));
                refusals.add(assertThatThrownBy(() -> reply(message, "Late")));
            }
        };

        assertThat(ask("ShortTimeout")).isEqualTo("In time");
        await().atMost(PATIENCE).until(() -> refusals.size() == 2);
    }

    @Test
    void aNewTransactionThatWantsTheHeldGroupIsRefusedWithoutWaiting() {
        ScriptedListener.behaviour = (message, context) -> {
            try {
                newTransaction.run(() -> {
                    try (BrokerSession session = broker.createSession()) {
                        session.resume(message.dialog().handle());
                    }
                });
                reply(message, "Shared");
            } catch (EJBException e) {
                reply(message, ((BrokerException) e.getCause()).errorNumber() + " " + e.getMessage());
            }
        };

        assertThat(ask("Managed")).contains("same thread").doesNotStartWith(BrokerException.LOCK_TIMEOUT + " ");
    }

    @Test
    void onlyAContainerManagedListenerRunsInAJtaTransaction() {
        ScriptedListener.behaviour =
                (message, context) -> reply(message, "JTA " + (transactions.getTransaction() != null));

        assertThat(Stream.of("Managed", "BeanManaged", "Unmanaged").map(this::ask))
                .containsExactly("JTA true", "JTA false", "JTA false");
    }

    @Test
    void aBeanManagedTransactionIsIndependentOfTheDelivery() {
        ScriptedListener.behaviour = (message, context) -> {
            try (BrokerSession session = broker.createSession()) {
                context.getUserTransaction().begin();
                send(session, "Inbox", "rolled back");
                context.getUserTransaction().rollback();
                reply(
                        message,
                        "Attempt " + message.attempt() + ", sent "
                                + session.nextGroup("Inbox").isPresent());
            }
        };

        assertThat(ask("BeanManaged")).isEqualTo("Attempt 1, sent false");
    }

    /** The failed attempt replies as well, and would be the first answer if it were committed. */
    private static void failOnce(Runnable failure) {
        ScriptedListener.behaviour = (message, context) -> {
            reply(
                    message,
                    "Attempt " + message.attempt() + " after "
                            + message.lastFailure().orElse("nothing"));
            if (message.attempt() == 1) {
                failure.run();
            }
        };
    }
}
