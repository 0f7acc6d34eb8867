package dev.parley.it.postgres.jms;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSContext;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Signs on in each way, and prints whom the broker takes each session for. */
@WebServlet("/signOn/*")
@JMSConnectionFactoryDefinition(
        name = "java:app/jms/Clerk",
        resourceAdapter = "parley",
        user = "clerk",
        password = "clerk-secret")
public class SignOns extends HttpServlet {

    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory shipped;

    @Resource(lookup = "java:/parley/JmsConnectionFactory")
    ConnectionFactory shippedJms;

    @Resource(lookup = "java:/parley/Shop")
    BrokerConnectionFactory signedOn;

    @Resource(lookup = "java:/parley/ShopJms")
    ConnectionFactory signedOnJms;

    @Resource(lookup = "java:app/jms/Clerk")
    ConnectionFactory defined;

    @Resource
    UserTransaction transaction;

    /** Only the owner may read the vault, and a refusal names the user. */
    static String userOf(Supplier<BrokerSession> opening) {
        return outcome(() -> {
            try (BrokerSession session = opening.get()) {
                session.receive("Vault").messages();
            }
        });
    }

    static String jmsUserOf(Supplier<JMSContext> opening) {
        return outcome(() -> {
            try (JMSContext context = opening.get()) {
                context.createConsumer(context.createQueue("Vault")).receiveNoWait();
            }
        });
    }

    private static String outcome(Runnable work) {
        try {
            work.run();
            return "dbo";
        } catch (RuntimeException e) {
            return e.getMessage()
                    .replaceFirst(".*User '(\\w+)' lacks .*", "$1")
                    .replaceFirst("(Login failed|The session has no user).*", "$1");
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            response.getWriter()
                    .print(
                            switch (request.getPathInfo()) {
                                case "/container" -> container();
                                case "/application" -> application();
                                default -> bean();
                            });
        } catch (Exception e) {
            e.printStackTrace(response.getWriter());
        }
    }

    private List<String> container() throws Exception {
        transaction.begin();
        try {
            return List.of(
                    userOf(signedOn::createSession),
                    userOf(() -> signedOn.createSession("clerk", "clerk-secret")),
                    jmsUserOf(signedOnJms::createContext),
                    outcome(signedOn::views),
                    outcome(() -> signedOn.execute("DROP SERVICE Vault")));
        } finally {
            transaction.commit();
        }
    }

    /** In one transaction a pool gives them all the same connection. */
    private List<String> application() throws Exception {
        transaction.begin();
        try {
            return List.of(
                    userOf(shipped::createSession),
                    userOf(() -> shipped.createSession("clerk", "clerk-secret")),
                    userOf(shipped::createSession),
                    userOf(() -> shipped.createSession("clerk", "wrong-secret")),
                    jmsUserOf(() -> shippedJms.createContext("shop", "change-me")),
                    jmsUserOf(shippedJms::createContext),
                    jmsUserOf(defined::createContext));
        } finally {
            transaction.commit();
        }
    }

    private String bean() throws Exception {
        try (BrokerSession session = signedOn.createSession()) {
            transaction.begin();
            Dialog dialog = session.dialog().from("Client").to("Teller").begin();
            dialog.send("DEFAULT", "Who are you?");
            transaction.commit();
            return session.receive("ClientQueue")
                    .onDialog(dialog.handle())
                    .waitUpTo(Duration.ofSeconds(20))
                    .first()
                    .orElseThrow()
                    .text();
        }
    }
}
