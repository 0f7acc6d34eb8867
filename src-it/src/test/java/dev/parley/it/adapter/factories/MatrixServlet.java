package dev.parley.it.adapter.factories;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerException;
import dev.parley.it.adapter.factories.Client.Kept;
import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Session;
import jakarta.resource.ConnectionFactoryDefinition;
import jakarta.resource.spi.TransactionSupport.TransactionSupportLevel;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import javax.naming.InitialContext;

/**
 * Uses one factory in every style, and answers with a line for each. All run in one request, since the server tracks
 * connections by request and one style could spoil the next.
 */
@JMSConnectionFactoryDefinition(name = "java:app/jms/defined", resourceAdapter = "parley")
@JMSConnectionFactoryDefinition(name = "java:app/jms/untransacted", resourceAdapter = "parley", transactional = false)
@ConnectionFactoryDefinition(
        name = "java:app/dialogs/defined",
        interfaceName = "dev.parley.BrokerConnectionFactory",
        resourceAdapter = "parley",
        transactionSupport = TransactionSupportLevel.XATransaction)
@ConnectionFactoryDefinition(
        name = "java:app/dialogs/untransacted",
        interfaceName = "dev.parley.BrokerConnectionFactory",
        resourceAdapter = "parley")
@WebServlet("/run")
public class MatrixServlet extends HttpServlet {
    private static final Duration WAIT = Duration.ofSeconds(10);

    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory shipped;

    @Resource(lookup = "java:/parley/JmsConnectionFactory")
    ConnectionFactory shippedJms;

    @Resource
    UserTransaction jta;

    @Override
    @SuppressWarnings("BanJNDI") // The test names the factory.
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            Object factory = InitialContext.doLookup(request.getParameter("factory"));
            for (Map.Entry<String, Callable<Client>> api : clientsOf(factory)) {
                for (Kept kept : Kept.values()) {
                    for (boolean usedBefore : List.of(false, true)) {
                        try (Client client = api.getValue().call();
                                Client observer = observerOf(factory)) {
                            String outcome = run(client, observer, kept, usedBefore);
                            response.getWriter()
                                    .printf(
                                            "%s, %s kept, %s first: %s%n",
                                            api.getKey(), kept, usedBefore ? "outside" : "inside", outcome);
                        }
                    }
                }
            }
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    private static List<Map.Entry<String, Callable<Client>>> clientsOf(Object factory) {
        if (factory instanceof ConnectionFactory jms) {
            return List.of(
                    Map.entry("session", () -> new JmsClient(jms, Session.AUTO_ACKNOWLEDGE)),
                    Map.entry("transacted session", () -> new JmsClient(jms, Session.SESSION_TRANSACTED)),
                    Map.entry("context", () -> new ContextClient(jms)));
        }
        return List.of(Map.entry("dialogs", () -> new DialogClient((BrokerConnectionFactory) factory)));
    }

    private Client observerOf(Object factory) throws JMSException {
        return factory instanceof ConnectionFactory
                ? new JmsClient(shippedJms, Session.AUTO_ACKNOWLEDGE)
                : new DialogClient(shipped);
    }

    /** Three transactions each receive and send. The second rolls back, and one that does nothing precedes each. */
    private String run(Client client, Client observer, Kept kept, boolean usedBefore) throws Exception {
        for (String text : List.of("a", "b", "c")) {
            observer.send("Input", text);
        }
        if (usedBefore) {
            sendOutsideJta(client, observer, kept);
        }
        Set<String> refusals = new TreeSet<>();
        for (int number = 1; number <= 3; number++) {
            jta.begin();
            jta.commit();
            jta.begin();
            String label = String.valueOf(number);
            String received =
                    attempt(refusals, () -> client.receive("Input", WAIT).orElse("nothing"));
            attempt(refusals, () -> {
                client.send("Output", label + received);
                return "";
            });
            client.keepOnly(kept);
            if (number == 2) {
                jta.rollback();
            } else {
                jta.commit();
            }
        }
        String outcome = "sent " + drain(observer, "Output") + ", left " + drain(observer, "Input");
        sendOutsideJta(client, observer, kept);
        return outcome + ", refused " + refusals;
    }

    private static void sendOutsideJta(Client client, Client observer, Kept kept) throws JMSException {
        client.send("Output", "outside");
        client.commitOwnWork();
        client.keepOnly(kept);
        List<String> arrived = drain(observer, "Output");
        if (!arrived.equals(List.of("outside"))) {
            throw new IllegalStateException("A send outside JTA gave " + arrived);
        }
    }

    private static String attempt(Set<String> refusals, Callable<String> statement) throws Exception {
        try {
            return statement.call();
        } catch (BrokerException | JMSException | JMSRuntimeException e) {
            refusals.add(e.getMessage());
            return "";
        }
    }

    private static List<String> drain(Client observer, String service) throws JMSException {
        List<String> texts = new ArrayList<>();
        Optional<String> next = observer.receive(service, Duration.ZERO);
        while (next.isPresent()) {
            texts.add(next.get());
            next = observer.receive(service, Duration.ZERO);
        }
        return texts.stream().sorted().toList();
    }
}
