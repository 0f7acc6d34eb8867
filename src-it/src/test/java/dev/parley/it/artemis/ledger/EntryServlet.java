package dev.parley.it.artemis.ledger;

import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;

/** Sends numbered entries in one transaction. */
@JMSDestinationDefinition(
        name = "java:/jms/queue/entries",
        interfaceName = "jakarta.jms.Queue",
        destinationName = "entries")
@WebServlet("/entries")
public class EntryServlet extends HttpServlet {
    @Inject
    private JMSContext jms;

    @Resource(lookup = "java:/jms/queue/entries")
    private Queue entries;

    @Resource
    private UserTransaction transaction;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        int count = Integer.parseInt(request.getParameter("count"));
        try {
            transaction.begin();
            for (int entry = 0; entry < count; entry++) {
                jms.createProducer().send(entries, String.valueOf(entry));
            }
            transaction.commit();
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    /** Counts the entries that still wait. */
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        try (QueueBrowser browser = jms.createBrowser(entries)) {
            Enumeration<?> waiting = browser.getEnumeration();
            response.getWriter().print(Collections.list(waiting).size());
        } catch (JMSException e) {
            throw new ServletException(e);
        }
    }
}
