package dev.parley.it.amqp;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Answers a request with its text, and the name of the thread that has delivered it. */
@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "destination", propertyValue = "Questions"))
public class ThreadReporter implements MessageListener {
    @Inject
    @JMSConnectionFactory("java:/parley/JmsConnectionFactory")
    JMSContext jms;

    @Override
    public void onMessage(Message request) {
        try {
            jms.createProducer()
                    .setProperty("thread", Thread.currentThread().getName())
                    .send(request.getJMSReplyTo(), "re " + request.getBody(String.class));
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
