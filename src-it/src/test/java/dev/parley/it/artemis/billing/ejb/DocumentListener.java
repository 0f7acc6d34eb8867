package dev.parley.it.artemis.billing.ejb;

import dev.parley.it.artemis.billing.model.Invoice;
import dev.parley.it.artemis.journal.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Reads each kind of message. It names its queue by the queue's own name, which is no JNDI name. */
@ResourceAdapter("activemq-ra.rar")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "DocumentQueue"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "useJNDI", propertyValue = "false"),
            @ActivationConfigProperty(propertyName = "consumerWindowSize", propertyValue = "0"),
            @ActivationConfigProperty(propertyName = "maxSession", propertyValue = "3")
        })
public class DocumentListener implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            if (message instanceof ObjectMessage object) {
                Invoice invoice = (Invoice) object.getObject();
                Journal.add("object", invoice.toString());
            } else if (message instanceof MapMessage map) {
                Journal.add(
                        "map", map.getString("customer") + " " + map.getLong("items") + " " + map.getObject("total"));
            } else if (message instanceof StreamMessage stream) {
                Journal.add("stream", stream.readString() + " " + stream.readString() + " " + stream.readBoolean());
            } else if (message instanceof BytesMessage bytes) {
                Journal.add("bytes", bytes.readUTF() + " " + bytes.readInt() + " of " + bytes.getBodyLength());
            }
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
