package dev.parley.it.crash.app;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionManager;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/** What the tests can ask of the server. A failure is answered with its stack trace. */
@WebServlet(urlPatterns = "/*", loadOnStartup = 1)
public class ControlServlet extends HttpServlet {
    private static final List<String> QUEUES = List.of("DialogOrders", "DialogReplies", "JmsOrders", "JmsReplies");

    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    @Resource(lookup = Jms.FACTORY)
    ConnectionFactory jms;

    @Resource(lookup = "java:/TransactionManager")
    TransactionManager transactions;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain");
        try {
            response.getWriter().print(answer(request));
        } catch (Exception e) {
            response.setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
            e.printStackTrace(response.getWriter());
        }
    }

    private Object answer(HttpServletRequest request) throws Exception {
        return switch (request.getPathInfo()) {
            case "/begin" -> beginDialog();
            case "/send" -> send(Order.parse(request.getParameter("order")), request.getParameter("dialog"));
            case "/locked" -> isLocked(UUID.fromString(request.getParameter("dialog")));
            case "/target" -> targetOf(UUID.fromString(request.getParameter("dialog")));
            case "/branches" -> broker.views().branches().size();
            case "/waiting" -> waitingMessages();
            case "/recover" -> recover();
            default -> throw new IllegalArgumentException(request.getPathInfo());
        };
    }

    private UUID beginDialog() {
        try (BrokerSession session = broker.createSession()) {
            return session.dialog()
                    .from("DialogReplies")
                    .to("DialogOrders")
                    .begin()
                    .handle();
        }
    }

    private Order send(Order order, String dialog) throws Exception {
        transactions.begin();
        try (BrokerSession session = broker.createSession()) {
            if (order.api() == Api.DIALOG) {
                session.resume(UUID.fromString(dialog)).send("DEFAULT", order.toString());
            } else {
                Jms.send(jms, "JmsOrders", order);
            }
            Rows.add(Stage.SENT, order);
            transactions.commit();
            return order;
        } finally {
            if (transactions.getStatus() != Status.STATUS_NO_TRANSACTION) {
                transactions.rollback();
            }
        }
    }

    private boolean isLocked(UUID dialog) {
        try (BrokerSession session = broker.createSession()) {
            session.resume(dialog);
            return false;
        } catch (BrokerException e) {
            if (e.errorNumber() != BrokerException.LOCK_TIMEOUT) {
                throw e;
            }
            return true;
        }
    }

    private UUID targetOf(UUID initiator) {
        try (BrokerSession session = broker.createSession()) {
            UUID conversation = session.resume(initiator).conversationId();
            return broker.views().endpoints().page(1000).rows().stream()
                    .filter(endpoint -> endpoint.conversationId().equals(conversation) && !endpoint.isInitiator())
                    .findAny()
                    .orElseThrow()
                    .handle();
        }
    }

    private int waitingMessages() {
        return QUEUES.stream()
                .mapToInt(queue -> broker.views().queue(queue).page(1000).rows().size())
                .sum();
    }

    /** Returns after a pass of Narayana's recovery. */
    private static String recover() throws ReflectiveOperationException {
        Class<?> manager = Class.forName("com.arjuna.ats.arjuna.recovery.RecoveryManager");
        manager.getMethod("scan").invoke(manager.getMethod("manager").invoke(null));
        return "done";
    }
}
