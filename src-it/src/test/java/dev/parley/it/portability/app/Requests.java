package dev.parley.it.portability.app;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.RollbackException;
import jakarta.transaction.UserTransaction;
import java.io.IOException;

/** Sends one request in a JTA transaction, and answers with that transaction's outcome. */
@WebServlet("/requests")
public class Requests extends HttpServlet {
    @Inject
    transient Ledger ledger;

    @Inject
    transient BrokerSession session;

    @Resource(lookup = JmsReplier.FACTORY)
    transient ConnectionFactory factory;

    @Resource
    transient UserTransaction transaction;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String name = request.getParameter("name");
        Listener listener = Listener.valueOf(request.getParameter("listener"));
        Sending sending = Sending.valueOf(request.getParameter("sending"));
        try {
            transaction.begin();
            if (sending == Sending.BROKER_FIRST) {
                send(listener, name);
                ledger.write(name, "sent");
            } else {
                ledger.write(name, "sent");
                send(listener, name);
            }
            if (sending == Sending.ROLLED_BACK) {
                transaction.setRollbackOnly();
            }
            transaction.commit();
            response.getWriter().print("committed");
        } catch (RollbackException e) {
            response.getWriter().print("rolled back");
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    private void send(Listener listener, String name) {
        if (listener == Listener.JMS) {
            try (JMSContext jms = factory.createContext()) {
                jms.createProducer().send(jms.createQueue(listener.service), name);
            }
        } else {
            Dialog dialog = session.dialog()
                    .from("Caller")
                    .to(listener.service)
                    .on("Asking")
                    .begin();
            dialog.send("Request", listener == Listener.TYPED ? new TypedReplier.Request(name) : name);
        }
    }
}
