package dev.parley.it.artemis.branch;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Names, sends to and takes one message from the queue that has a JNDI name. */
@SuppressWarnings("BanJNDI") // Only the tests call this, on loopback.
@WebServlet({"/name", "/send", "/take"})
public class CounterServlet extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        response.setContentType("text/plain;charset=UTF-8");
        try {
            Queue queue = InitialContext.doLookup(request.getParameter("queue"));
            ConnectionFactory factory =
                    InitialContext.doLookup(Objects.requireNonNullElse(request.getParameter("factory"), "java:/JmsXA"));
            try (JMSContext jms = factory.createContext()) {
                switch (request.getServletPath()) {
                    case "/send" -> jms.createProducer().send(queue, request.getParameter("text"));
                    case "/take" ->
                        response.getWriter().print(jms.createConsumer(queue).receiveBody(String.class, 10_000));
                    default -> response.getWriter().print(queue.getQueueName());
                }
            }
        } catch (JMSException | NamingException e) {
            throw new ServletException(e);
        }
    }
}
