package dev.parley.it.benchmark.app;

import jakarta.enterprise.context.Dependent;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Message groups, which are what keeps order in Artemis. */
@Dependent
public class ArtemisTraffic implements Traffic {
    private final ConnectionFactory factory = Settings.lookUp("plainFactory", ConnectionFactory.class);
    private final Queue requests = Settings.lookUp("requests", Queue.class);
    private final Queue replies = Settings.lookUp("replies", Queue.class);

    @Override
    public void load(int perGroup) {
        try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            for (int sequence = 0; sequence < perGroup; sequence++) {
                for (int group = 0; group < Payload.GROUPS; group++) {
                    context.createProducer()
                            .setProperty("JMSXGroupID", "group" + group)
                            .send(requests, new Payload(group, sequence).toBytes());
                }
                context.commit();
            }
        }
    }

    @Override
    public List<byte[]> replies(Duration wait) {
        try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED);
                JMSConsumer consumer = context.createConsumer(replies)) {
            List<byte[]> bodies = new ArrayList<>();
            for (byte[] body = consumer.receiveBody(byte[].class, wait.toMillis());
                    body != null;
                    body = consumer.receiveBody(byte[].class, 20)) {
                bodies.add(body);
            }
            context.commit();
            return bodies;
        }
    }
}
