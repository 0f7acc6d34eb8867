package dev.parley.it.artemis.billing.web;

import dev.parley.it.artemis.billing.ejb.AuditSender;
import dev.parley.it.artemis.billing.ejb.DocumentSender;
import dev.parley.it.artemis.billing.ejb.Payments;
import jakarta.ejb.EJB;
import jakarta.jms.JMSException;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import javax.naming.NamingException;

/** Passes requests on to the beans. */
@WebServlet({"/audit", "/documents", "/payments"})
public class BillingServlet extends HttpServlet {
    @EJB
    private AuditSender audit;

    @EJB
    private DocumentSender documents;

    @EJB
    private Payments payments;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            switch (request.getServletPath()) {
                case "/audit" ->
                    audit.send(
                            request.getParameter("way"),
                            request.getParameter("text"),
                            Boolean.parseBoolean(request.getParameter("rollback")));
                case "/documents" -> documents.send(request.getParameter("kind"));
                default -> payments.pay(request.getParameter("text"));
            }
        } catch (JMSException | NamingException e) {
            throw new ServletException(e);
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        try {
            response.getWriter().print(String.join("\n", payments.browseBooked()));
        } catch (JMSException e) {
            throw new ServletException(e);
        }
    }
}
