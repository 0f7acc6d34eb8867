package dev.parley.it.postgres.app;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import jakarta.annotation.Resource;
import jakarta.ejb.EJB;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.Status;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** What the tests can ask for, as {@code /order?text}. A failure is answered with its stack trace. */
@WebServlet({"/ask", "/do", "/serve", "/arm"})
public class ControlServlet extends HttpServlet {
    public static final int GROUPS = 4;
    public static final int DIALOGS_PER_GROUP = 3;

    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    @Resource
    UserTransaction transaction;

    @EJB
    Tasks tasks;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String text = request.getQueryString();
        try (BrokerSession session = broker.createSession()) {
            switch (request.getServletPath()) {
                case "/ask" -> send(session, "Tasks", text);
                case "/do" -> doTask(session, text);
                case "/serve" -> serve(session, text);
                default -> Tasks.armed = true;
            }
        } catch (Exception e) {
            response.setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
            response.setContentType("text/plain");
            e.printStackTrace(response.getWriter());
        }
    }

    private void doTask(BrokerSession session, String text) throws Exception {
        transaction.begin();
        try {
            tasks.run(text, 1, () -> send(session, "Client", text));
            transaction.commit();
        } finally {
            if (transaction.getStatus() != Status.STATUS_NO_TRANSACTION) {
                transaction.rollback();
            }
        }
    }

    private static void send(BrokerSession session, String service, String text) {
        session.dialog().from("Client").to(service).begin().send("DEFAULT", text);
    }

    /** Starts the echo dialogs of one contract. */
    private static void serve(BrokerSession session, String contract) {
        session.begin();
        List<UUID> groups = Stream.generate(UUID::randomUUID).limit(GROUPS).toList();
        for (int index = 0; index < GROUPS * DIALOGS_PER_GROUP; index++) {
            Dialog dialog = session.dialog()
                    .from("Echo")
                    .to("Echo")
                    .on(contract)
                    .inGroup(groups.get(index % GROUPS))
                    .begin();
            for (int number = 0; number < EchoListener.IN_FLIGHT; number++) {
                dialog.send("DEFAULT", String.valueOf(number));
            }
        }
        session.commit();
    }
}
