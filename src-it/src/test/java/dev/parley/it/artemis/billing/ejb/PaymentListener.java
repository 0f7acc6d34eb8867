package dev.parley.it.artemis.billing.ejb;

import dev.parley.it.artemis.journal.Journal;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.transaction.UserTransaction;

/** Books a payment in a transaction of its own, which it rolls back for a payment that has bounced. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "java:/queue/payments"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "acknowledgeMode", propertyValue = "Dups-ok-acknowledge"),
            @ActivationConfigProperty(propertyName = "maxSession", propertyValue = "1")
        })
@TransactionManagement(TransactionManagementType.BEAN)
public class PaymentListener implements MessageListener {
    @Resource(mappedName = "java:/JmsXA")
    private ConnectionFactory factory;

    @Resource(lookup = "java:app/jms/booked")
    private Queue booked;

    @Resource
    private UserTransaction transaction;

    @Override
    public void onMessage(Message message) {
        try {
            String payment = ((TextMessage) message).getText();
            transaction.begin();
            book(payment);
            if (payment.equals("bounced")) {
                transaction.rollback();
            } else {
                transaction.commit();
            }
            Journal.add("payments", payment);
        } catch (Exception e) {
            throw new EJBException(e);
        }
    }

    private void book(String payment) throws JMSException {
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            session.createProducer(booked).send(session.createTextMessage(payment));
        }
    }
}
