package dev.parley.it.subsystem.backlog;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import java.io.Serializable;
import java.util.List;
import java.util.Random;

/** The messages that are left waiting. */
final class Samples {
    static final int SCHEDULED = 5;

    /** Only the application has this class. */
    record Parcel(String label) implements Serializable {}

    private Samples() {}

    /** Returns when the messages of the queue Later are due. */
    static List<String> send(JMSContext context) throws JMSException {
        sendKinds(context, context.createQueue("Kinds"));
        JMSProducer producer = context.createProducer();
        for (String name : List.of("DLQ", "ExpiryQueue", "Defined")) {
            producer.send(context.createQueue(name), "for " + name);
        }
        producer.send(context.createQueue("Sizes"), "before")
                .send(context.createQueue("Sizes"), "large" + " ".repeat(900_000))
                .send(context.createQueue("Sizes"), "after");
        long due = System.currentTimeMillis() + 45_000;
        for (int i = 0; i < SCHEDULED; i++) {
            context.createProducer()
                    .setProperty("_AMQ_SCHED_DELIVERY", due)
                    .send(context.createQueue("Later"), "later " + i);
        }
        context.createProducer().setDeliveryDelay(86_400_000).send(context.createQueue("Later"), "tomorrow");
        return List.of(String.valueOf(due));
    }

    /** Sends the numbers from 0 for an argument such as {@code Orders,1000}. */
    static List<String> sendNumbers(ConnectionFactory factory, String argument) {
        String[] parts = argument.split(",", -1);
        try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            Queue queue = context.createQueue(parts[0]);
            JMSProducer producer = context.createProducer();
            for (int i = 0; i < Integer.parseInt(parts[1]); i++) {
                producer.send(queue, i + " ".repeat(200));
                if (i % 500 == 0) {
                    context.commit();
                }
            }
            context.commit();
        }
        return List.of();
    }

    private static void sendKinds(JMSContext context, Queue kinds) throws JMSException {
        context.createProducer()
                .setPriority(8)
                .setTimeToLive(3_600_000)
                .setJMSCorrelationID("order 7")
                .setJMSType("Order")
                .setJMSReplyTo(context.createQueue("Defined"))
                .setProperty("JMSXGroupID", "customer 7")
                .setProperty("_AMQ_DUPL_ID", "once")
                .setProperty("flag", true)
                .setProperty("tiny", (byte) 1)
                .setProperty("small", (short) 2)
                .setProperty("count", 3)
                .setProperty("big", 4L)
                .setProperty("ratio", 0.5f)
                .setProperty("price", 6.25)
                .send(kinds, "Grüße");
        // Artemis remembers one id in this test, so it takes the first again after another.
        context.createProducer().setProperty("_AMQ_DUPL_ID", "other").send(kinds, context.createMessage());
        context.createProducer().setProperty("_AMQ_DUPL_ID", "once").send(kinds, context.createTextMessage());
        byte[] large = new byte[300_000];
        new Random(1).nextBytes(large);
        MapMessage map = context.createMapMessage();
        map.setChar("letter", 'x');
        map.setBytes("bytes", new byte[] {1, 2});
        map.setString("text", "tea");
        StreamMessage stream = context.createStreamMessage();
        stream.writeLong(5);
        stream.writeString("tea");
        stream.writeBytes(new byte[] {3});
        context.createProducer()
                .setJMSReplyTo(context.createTopic("News"))
                .send(kinds, new byte[] {0, -1})
                .send(kinds, context.createBytesMessage())
                .send(kinds, large)
                .send(kinds, "é".repeat(120_000))
                .send(kinds, map)
                .send(kinds, stream)
                .send(kinds, new Parcel("tea"))
                .send(kinds, context.createObjectMessage(large))
                .send(kinds, context.createObjectMessage());
    }
}
