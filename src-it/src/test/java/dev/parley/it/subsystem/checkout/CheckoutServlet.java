package dev.parley.it.subsystem.checkout;

import static java.util.Objects.requireNonNull;

import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Sends a message, or breaks or mends the beans. It answers with the texts that they have handled. */
@WebServlet("/")
public class CheckoutServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Resource
    private transient @Nullable ConnectionFactory factory;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getParameter("broken") != null) {
            FailingListener.broken = Boolean.parseBoolean(request.getParameter("broken"));
        }
        if (request.getParameter("to") != null) {
            try (JMSContext jms = requireNonNull(factory).createContext()) {
                jms.createProducer().send(jms.createQueue(request.getParameter("to")), request.getParameter("text"));
            }
        }
        response.getWriter().print(String.join("\n", FailingListener.HANDLED));
    }
}
