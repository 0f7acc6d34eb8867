package dev.parley.it.artemis.mailroom;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import jakarta.jms.Session;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Opens the application's one connection as it starts, and listens on it. */
@SuppressWarnings("BanJNDI") // The names are constants.
@WebListener
public class Listeners implements ServletContextListener {
    static final String CONNECTION = "connection";

    private Connection connection;

    @Override
    public void contextInitialized(ServletContextEvent event) {
        try {
            ConnectionFactory factory = InitialContext.doLookup("java:/ConnectionFactory");
            connection = factory.createConnection();
            record("java:/jms/queue/letters", "letters");
            record("java:/jms/topic/bulletins", "bulletins");
            record("java:/jms/queue/DLQ", "dead");
            Session signing = connection.createSession(false, Session.CLIENT_ACKNOWLEDGE);
            listen(signing, "java:/jms/queue/registered", new RegisteredMailListener(signing));
            Session failing = connection.createSession(true, Session.SESSION_TRANSACTED);
            listen(failing, "java:/jms/queue/damaged", new DamagedMailListener(failing));
            connection.start();
            event.getServletContext().setAttribute(CONNECTION, connection);
        } catch (JMSException | NamingException e) {
            throw new IllegalStateException("Cannot start to listen", e);
        }
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (JMSException e) {
            throw new IllegalStateException("Cannot stop listening", e);
        }
    }

    private void record(String jndiName, String subject) throws JMSException, NamingException {
        listen(connection.createSession(false, Session.AUTO_ACKNOWLEDGE), jndiName, new RecordingListener(subject));
    }

    private static void listen(Session session, String jndiName, MessageListener listener)
            throws JMSException, NamingException {
        Destination destination = InitialContext.doLookup(jndiName);
        session.createConsumer(destination).setMessageListener(listener);
    }
}
