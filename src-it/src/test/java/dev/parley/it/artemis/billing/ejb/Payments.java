package dev.parley.it.artemis.billing.ejb;

import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Sends payments, and shows those that have been booked. The descriptor says which queues it uses. */
@Stateless
public class Payments {
    @Resource(lookup = "java:/JmsXA")
    private ConnectionFactory factory;

    @Resource(lookup = "java:app/jms/booked")
    private Queue booked;

    @SuppressWarnings("BanJNDI") // The name is a constant.
    public void pay(String payment) throws JMSException, NamingException {
        Queue payments = InitialContext.doLookup("java:comp/env/jms/payments");
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            session.createProducer(payments).send(session.createTextMessage(payment));
        }
    }

    public List<String> browseBooked() throws JMSException {
        try (Connection connection = factory.createConnection()) {
            connection.start();
            Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            List<String> texts = new ArrayList<>();
            try (QueueBrowser browser = session.createBrowser(booked)) {
                Enumeration<?> messages = browser.getEnumeration();
                while (messages.hasMoreElements()) {
                    texts.add(((TextMessage) messages.nextElement()).getText());
                }
            }
            return texts;
        }
    }
}
