package post;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.util.Enumeration;

/** A queue that nothing reads, so it shows what the store has kept. */
@ApplicationScoped
public class Mailbox {
    @Inject
    JMSContext jms;

    public void put(String text) {
        jms.createProducer().send(queue(), text);
    }

    public String content() throws JMSException {
        StringBuilder content = new StringBuilder();
        Enumeration<?> messages = jms.createBrowser(queue()).getEnumeration();
        while (messages.hasMoreElements()) {
            content.append(((Message) messages.nextElement()).getBody(String.class)).append('\n');
        }
        return content.toString();
    }

    private Queue queue() {
        return jms.createQueue("Mailbox");
    }
}
