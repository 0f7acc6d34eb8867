package dev.parley.it.postgres.jms;

import jakarta.annotation.Resource;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XAConnectionFactory;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XASession;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.UserTransaction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Uses the factories as applications use Artemis's java:/JmsXA and java:/ConnectionFactory. */
@WebServlet("/factory/*")
public class Factories extends HttpServlet {

    private static final long PATIENCE = 20_000;

    @Resource(lookup = "java:/parley/JmsConnectionFactory")
    XAConnectionFactory xa;

    @Resource(lookup = "java:/parley/JmsConnectionFactory")
    ConnectionFactory pooled;

    @Resource(lookup = "java:/TransactionManager")
    TransactionManager manager;

    @Resource
    UserTransaction transaction;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            response.getWriter()
                    .print(
                            switch (request.getPathInfo().substring(1)) {
                                case "xa" -> xa(false);
                                case "xaByHand" -> xa(true);
                                case "badMode" -> badMode();
                                case "ownClass" -> ownClass();
                                case "asynchronous" -> asynchronous();
                                case "joining" -> joining();
                                case "plain" -> plain();
                                case "listener" -> listener();
                                case "leak" -> leak();
                                case "afterLeak" -> afterLeak();
                                default -> throw new IllegalArgumentException(request.getPathInfo());
                            });
        } catch (Exception e) {
            e.printStackTrace(response.getWriter());
        }
    }

    private List<String> xa(boolean byHand) throws Exception {
        for (boolean commit : List.of(false, true)) {
            transaction.begin();
            try (XAConnection connection = xa.createXAConnection();
                    XAJMSContext context = xa.createXAContext()) {
                XASession session = connection.createXASession();
                if (byHand) {
                    manager.getTransaction().enlistResource(session.getXAResource());
                }
                session.createProducer(session.createQueue("Xa")).send(session.createTextMessage("session " + commit));
                context.createProducer().send(context.createQueue("Xa"), "context " + commit);
            }
            if (commit) {
                transaction.commit();
            } else {
                transaction.rollback();
            }
        }
        return drain("Xa");
    }

    private String badMode() throws Exception {
        transaction.begin();
        pooled.createContext(99).close();
        transaction.commit();
        try (JMSContext context = pooled.createContext(99)) {
            return "accepted as " + context.getSessionMode();
        } catch (JMSRuntimeException e) {
            return "refused outside JTA";
        }
    }

    private String ownClass() {
        try (JMSContext context = pooled.createContext()) {
            Queue replies = context.createTemporaryQueue();
            context.createProducer().setJMSReplyTo(replies).send(context.createQueue("Shipping"), new Crate("tea"));
            return context.createConsumer(replies).receiveBody(String.class, PATIENCE);
        }
    }

    private String asynchronous() throws Exception {
        CompletableFuture<String> outcome = new CompletableFuture<>();
        try (JMSContext context = pooled.createContext()) {
            context.createProducer()
                    .setAsync(new CompletionListener() {
                        @Override
                        public void onCompletion(Message message) {
                            outcome.complete("completed");
                        }

                        @Override
                        public void onException(Message message, Exception failure) {
                            outcome.completeExceptionally(failure);
                        }
                    })
                    .send(context.createQueue("Asynchronous"), "sent");
            return outcome.get(PATIENCE, TimeUnit.MILLISECONDS) + " " + drain("Asynchronous");
        }
    }

    private String joining() throws Exception {
        try (JMSContext context = ofSubsystem(Map.of("clientId", "till"), true).createContext()) {
            transaction.begin();
            context.createProducer().send(context.createQueue("Joining"), "undone");
            transaction.rollback();
            context.createProducer().send(context.createQueue("Joining"), "kept");
            return context.getClientID() + " " + drain("Joining");
        }
    }

    private List<String> plain() throws Exception {
        transaction.begin();
        try (Connection connection = ofSubsystem(Map.of(), false).createConnection()) {
            Session automatic = connection.createSession();
            Session local = connection.createSession(Session.SESSION_TRANSACTED);
            Queue queue = automatic.createQueue("Plain");
            automatic.createProducer(queue).send(automatic.createTextMessage("automatic"));
            local.createProducer(queue).send(local.createTextMessage("undone"));
            local.rollback();
            local.createProducer(queue).send(local.createTextMessage("local"));
            local.commit();
        } finally {
            transaction.rollback();
        }
        return drain("Plain");
    }

    private String listener() throws Exception {
        CompletableFuture<String> heard = new CompletableFuture<>();
        ClassLoader application = getClass().getClassLoader();
        try (JMSContext context = ofSubsystem(Map.of(), false).createContext()) {
            Queue queue = context.createQueue("Listened");
            context.createProducer().send(queue, new Crate("heard"));
            context.createConsumer(queue).setMessageListener(message -> {
                try {
                    heard.complete(message.getBody(Crate.class).name() + " "
                            + application.equals(Thread.currentThread().getContextClassLoader()));
                } catch (JMSException e) {
                    heard.completeExceptionally(e);
                }
            });
            return heard.get(PATIENCE, TimeUnit.MILLISECONDS);
        }
    }

    private String leak() throws Exception {
        JMSContext context = ofSubsystem(Map.of(), false).createContext();
        context.createConsumer(context.createQueue("Leaked")).setMessageListener(message -> {});
        return "listening";
    }

    private List<String> afterLeak() {
        try (JMSContext context = pooled.createContext()) {
            context.createProducer().send(context.createQueue("Leaked"), "kept");
        }
        return drain("Leaked");
    }

    private List<String> drain(String queue) {
        List<String> texts = new ArrayList<>();
        try (JMSContext context = pooled.createContext();
                JMSConsumer consumer = context.createConsumer(context.createQueue(queue))) {
            for (String text = consumer.receiveBody(String.class, PATIENCE);
                    text != null;
                    text = consumer.receiveBodyNoWait(String.class)) {
                texts.add(text);
            }
        }
        return texts;
    }

    /** A factory as the subsystem makes it, after the serialization that a stateful bean's fields go through. */
    private static ConnectionFactory ofSubsystem(Map<String, String> options, boolean transactional) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(Class.forName("dev.parley.adapter.JmsSubsystemFactory")
                    .getConstructor(Map.class, boolean.class)
                    .newInstance(options, transactional));
        }
        return (ConnectionFactory) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }
}
