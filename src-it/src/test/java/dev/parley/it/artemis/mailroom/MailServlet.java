package dev.parley.it.artemis.mailroom;

import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.StringJoiner;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Sends to, takes from and names a destination, which is given by a JNDI name or by its own name. */
@WebServlet({"/send", "/take", "/name"})
public class MailServlet extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        Connection connection = (Connection) getServletContext().getAttribute(Listeners.CONNECTION);
        try (Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE)) {
            Destination destination = destination(session, request);
            switch (request.getServletPath()) {
                case "/send" -> send(session, destination, request);
                case "/take" -> response.getWriter().print(takeAll(session, destination, request.getParameter("type")));
                default ->
                    response.getWriter()
                            .print(
                                    destination instanceof Queue queue
                                            ? queue.getQueueName()
                                            : ((Topic) destination).getTopicName());
            }
        } catch (JMSException e) {
            response.setStatus(HttpServletResponse.SC_CONFLICT);
            response.getWriter().print(e);
        } catch (NamingException e) {
            throw new ServletException(e);
        }
    }

    @SuppressWarnings("BanJNDI") // Only the tests call this, on loopback.
    private static Destination destination(Session session, HttpServletRequest request)
            throws JMSException, NamingException {
        if (request.getParameter("queue") != null) {
            return session.createQueue(request.getParameter("queue"));
        }
        if (request.getParameter("topic") != null) {
            return session.createTopic(request.getParameter("topic"));
        }
        return InitialContext.doLookup(request.getParameter("jndi"));
    }

    private static void send(Session session, Destination destination, HttpServletRequest request) throws JMSException {
        TextMessage message = session.createTextMessage(request.getParameter("text"));
        MessageProducer producer = session.createProducer(destination);
        if (request.getParameter("type") != null) {
            message.setJMSType(request.getParameter("type"));
        }
        if (request.getParameter("at") != null) {
            message.setLongProperty("_AMQ_SCHED_DELIVERY", Long.parseLong(request.getParameter("at")));
        }
        if (request.getParameter("once") != null) {
            message.setStringProperty("_AMQ_DUPL_ID", request.getParameter("once"));
        }
        if (request.getParameter("timeToLive") != null) {
            producer.setTimeToLive(Long.parseLong(request.getParameter("timeToLive")));
        }
        producer.send(message);
    }

    private static String takeAll(Session session, Destination queue, String type) throws JMSException {
        MessageConsumer consumer = session.createConsumer(queue, type == null ? null : "JMSType = '" + type + "'");
        StringJoiner texts = new StringJoiner("\n");
        Message message;
        while ((message = consumer.receive(200)) != null) {
            texts.add(((TextMessage) message).getText());
        }
        return texts.toString();
    }
}
