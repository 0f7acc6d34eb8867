package dev.parley.it.artemis.billing.ejb;

import dev.parley.it.artemis.billing.model.Invoice;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** Sends a document in each kind of message. */
@Stateless
public class DocumentSender {
    @Resource(mappedName = "java:/JmsXA")
    private ConnectionFactory factory;

    @Resource(mappedName = "java:/jms/queue/billingDocuments")
    private Queue documents;

    public void send(String kind) throws JMSException {
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            Message message = switch (kind) {
                case "object" -> session.createObjectMessage(invoice());
                case "map" -> map(session);
                case "stream" -> stream(session);
                case "bytes" -> bytes(session);
                default -> throw new IllegalArgumentException("No kind of message is called " + kind);
            };
            session.createProducer(documents).send(message);
        }
    }

    private static Invoice invoice() {
        return new Invoice(
                Invoice.Status.ISSUED,
                LocalDate.of(2030, 1, 31),
                List.of(new Invoice.Line("tea", new BigDecimal("3.50")), new Invoice.Line("pot", new BigDecimal("20"))),
                Map.of("printed", Instant.parse("2030-01-01T08:00:00Z")));
    }

    private static Message map(Session session) throws JMSException {
        MapMessage message = session.createMapMessage();
        message.setString("customer", "Zoë");
        message.setInt("items", 2);
        message.setDouble("total", 23.5);
        return message;
    }

    private static Message stream(Session session) throws JMSException {
        StreamMessage message = session.createStreamMessage();
        message.writeString("tea");
        message.writeInt(2);
        message.writeBoolean(true);
        return message;
    }

    private static Message bytes(Session session) throws JMSException {
        BytesMessage message = session.createBytesMessage();
        message.writeUTF("PDF");
        message.writeInt(7);
        return message;
    }
}
