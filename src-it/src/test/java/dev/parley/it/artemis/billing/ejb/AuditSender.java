package dev.parley.it.artemis.billing.ejb;

import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.jms.TopicSession;
import jakarta.jms.XAConnection;
import jakarta.jms.XAConnectionFactory;
import jakarta.jms.XASession;

/** Sends a line of audit through each kind of factory, in the container's transaction. */
@Stateless
public class AuditSender {
    @Resource(mappedName = "java:/ConnectionFactory")
    private ConnectionFactory plain;

    @Resource(mappedName = "java:/JmsXA")
    private ConnectionFactory pooled;

    @Resource(lookup = "java:/JmsXA")
    private XAConnectionFactory xa;

    @Resource(lookup = "java:/JmsXA")
    private QueueConnectionFactory queues;

    @Resource(lookup = "java:/JmsXA")
    private TopicConnectionFactory topics;

    @Resource(lookup = "java:app/jms/billingFactory")
    private ConnectionFactory described;

    @Resource(mappedName = "java:/queue/audit")
    private Queue audit;

    @Resource(mappedName = "java:/topic/audit")
    private Topic auditTopic;

    @Resource
    private SessionContext context;

    public void send(String way, String text, boolean rollback) throws JMSException {
        switch (way) {
            case "plain" -> send(plain, way, text);
            case "pooled" -> send(pooled, way, text);
            case "burst" -> {
                for (String line : text.split(",", -1)) {
                    send(pooled, way, line);
                }
            }
            case "described" -> send(described, way, text);
            case "transacted" -> sendInOwnTransaction(way, text);
            case "xa" -> sendByXaFactory(way, text);
            case "queue" -> sendByQueueFactory(way, text);
            case "topic" -> publish(way, text);
            default -> throw new IllegalArgumentException("No way to send is called " + way);
        }
        if (rollback) {
            context.setRollbackOnly();
        }
    }

    private void send(ConnectionFactory factory, String subject, String text) throws JMSException {
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            session.createProducer(audit).send(line(session, subject, text));
        }
    }

    private void sendInOwnTransaction(String subject, String text) throws JMSException {
        try (Connection connection = plain.createConnection()) {
            Session session = connection.createSession(true, Session.SESSION_TRANSACTED);
            MessageProducer producer = session.createProducer(audit);
            producer.send(line(session, subject, "withdrawn"));
            session.rollback();
            producer.send(line(session, subject, text));
            session.commit();
            producer.send(line(session, subject, "never committed"));
        }
    }

    private void sendByXaFactory(String subject, String text) throws JMSException {
        try (XAConnection connection = xa.createXAConnection()) {
            XASession session = connection.createXASession();
            session.createProducer(audit).send(line(session, subject, text));
        }
    }

    private void sendByQueueFactory(String subject, String text) throws JMSException {
        try (QueueConnection connection = queues.createQueueConnection()) {
            QueueSession session = connection.createQueueSession(false, Session.AUTO_ACKNOWLEDGE);
            session.createSender(audit).send(line(session, subject, text));
        }
    }

    private void publish(String subject, String text) throws JMSException {
        try (TopicConnection connection = topics.createTopicConnection()) {
            TopicSession session = connection.createTopicSession(false, Session.AUTO_ACKNOWLEDGE);
            session.createPublisher(auditTopic).publish(line(session, subject, text));
        }
    }

    private static Message line(Session session, String subject, String text) throws JMSException {
        TextMessage message = session.createTextMessage(text);
        message.setJMSType(subject);
        return message;
    }
}
