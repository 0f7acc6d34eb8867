package dev.parley.it.postgres.jms;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/** Runs the scenario that the path names, and answers with what came of it. */
@WebServlet("/*")
@JMSConnectionFactoryDefinition(
        name = "java:app/jms/Shop",
        resourceAdapter = "parley",
        clientId = "shop",
        properties = "allowedClasses=dev.parley.it.postgres.jms")
public class Scenarios extends HttpServlet {

    private static final long PATIENCE = 20_000;

    record Parcel(String name) implements Serializable {}

    @Inject
    @JMSConnectionFactory("java:/parley/JmsConnectionFactory")
    JMSContext jms;

    @Resource(lookup = "java:/parley/JmsConnectionFactory")
    ConnectionFactory factory;

    @Resource(lookup = "java:app/jms/Shop")
    ConnectionFactory defined;

    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    @Resource(lookup = "java:app/jms/Requests")
    Queue requests;

    @Resource(lookup = "java:/jms/News")
    Topic news;

    @Resource
    UserTransaction transaction;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            response.getWriter().print(run(request.getPathInfo().substring(1)));
        } catch (Exception e) {
            e.printStackTrace(response.getWriter());
        }
    }

    private Object run(String scenario) throws Exception {
        return switch (scenario) {
            case "requestAndReply" -> ask(requests, "hello");
            case "redelivery" -> ask(jms.createQueue("FailOnce"), "fail once");
            case "rollback" -> rollback();
            case "dialog" -> dialog();
            case "topic" -> topic();
            case "definedFactory" -> definedFactory();
            case "commitInsideJta" -> commitInsideJta();
            case "acknowledgeInsideJta" -> acknowledgeInsideJta();
            case "secondSession" -> secondSession();
            case "nativeAndJms" -> nativeAndJms();
            case "objectMessage" -> objectMessage();
            default -> throw new IllegalArgumentException(scenario);
        };
    }

    private String ask(Queue queue, String text) {
        Queue replies = jms.createTemporaryQueue();
        jms.createProducer().setJMSReplyTo(replies).send(queue, text);
        return next(replies);
    }

    private String rollback() throws Exception {
        transaction.begin();
        jms.createProducer().send(jms.createQueue("Ledger"), "rolled back");
        transaction.rollback();
        transaction.begin();
        jms.createProducer().send(jms.createQueue("Ledger"), "committed");
        transaction.commit();
        return next(jms.createQueue("Ledger"));
    }

    private String dialog() {
        try (BrokerSession session = broker.createSession()) {
            Dialog dialog = session.dialog().from("Client").to("Requests").begin();
            dialog.send("DEFAULT", "hello");
            String reply = session.receive("ClientQueue")
                    .onDialog(dialog.handle())
                    .waitUpTo(Duration.ofMillis(PATIENCE))
                    .first()
                    .orElseThrow()
                    .text();
            dialog.end();
            return reply;
        }
    }

    private String topic() {
        jms.createProducer().setProperty("urgent", false).send(news, "not selected");
        jms.createProducer().setProperty("urgent", true).send(news, "published");
        return next(jms.createQueue("Heard"));
    }

    private String definedFactory() throws Exception {
        transaction.begin();
        try (JMSContext context = defined.createContext()) {
            context.createProducer().send(context.createQueue("Defined"), "undone");
        }
        transaction.rollback();
        try (JMSContext context = defined.createContext()) {
            context.createProducer().send(context.createQueue("Defined"), "kept");
            return context.getClientID() + ": " + next(jms.createQueue("Defined"));
        }
    }

    private String commitInsideJta() throws Exception {
        transaction.begin();
        try (Connection connection = factory.createConnection()) {
            connection.createSession(Session.SESSION_TRANSACTED).commit();
            return "committed";
        } catch (JMSException e) {
            return e.getClass().getSimpleName();
        } finally {
            transaction.rollback();
        }
    }

    private String acknowledgeInsideJta() throws Exception {
        Queue queue = jms.createQueue("Unacknowledged");
        jms.createProducer().send(queue, "still there");
        String outcome = "acknowledged";
        try (Connection connection = factory.createConnection()) {
            connection.start();
            Message message = connection
                    .createSession(Session.CLIENT_ACKNOWLEDGE)
                    .createConsumer(queue)
                    .receive(PATIENCE);
            transaction.begin();
            try {
                message.acknowledge();
            } catch (JMSException e) {
                outcome = e.getClass().getSimpleName();
            }
            transaction.rollback();
        }
        return outcome + ", " + next(queue);
    }

    private String secondSession() {
        try (Connection connection = factory.createConnection()) {
            connection.createSession();
            connection.createSession();
            return "allowed";
        } catch (JMSException e) {
            return e.getClass().getSimpleName();
        }
    }

    private String nativeAndJms() throws Exception {
        jms.createProducer().send(jms.createQueue("Inbox"), "moved");
        for (boolean commit : List.of(false, true)) {
            transaction.begin();
            try (BrokerSession session = broker.createSession()) {
                String text = session.receive("InboxQueue")
                        .waitUpTo(Duration.ofMillis(PATIENCE))
                        .first()
                        .orElseThrow()
                        .text();
                jms.createProducer().send(jms.createQueue("Outbox"), commit ? text : "rolled back");
            }
            if (commit) {
                transaction.commit();
            } else {
                transaction.rollback();
            }
        }
        return next(jms.createQueue("Outbox"));
    }

    private Parcel objectMessage() {
        try (JMSContext context = defined.createContext()) {
            context.createProducer().send(context.createQueue("Parcels"), new Parcel("ours"));
            return context.createConsumer(context.createQueue("Parcels")).receiveBody(Parcel.class, PATIENCE);
        }
    }

    private String next(Destination from) {
        try (JMSConsumer consumer = jms.createConsumer(from)) {
            return consumer.receiveBody(String.class, PATIENCE);
        }
    }
}
