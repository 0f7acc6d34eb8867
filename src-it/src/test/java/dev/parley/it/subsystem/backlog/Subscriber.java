package dev.parley.it.subsystem.backlog;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Topic;
import java.util.List;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** The kinds of durable subscription to the topic News. */
public enum Subscriber {
    UNSHARED,
    NO_LOCAL,
    SHARED,
    SHARED_WITH_CLIENT_ID,
    /** Selects only the edition "new". */
    EMPTY;

    private static final String CLIENT = "desk.1";

    JMSConsumer open(JMSContext context) throws NamingException {
        if (this != SHARED && this != EMPTY) {
            context.setClientID(CLIENT);
        }
        Topic news = news();
        return switch (this) {
            case UNSHARED -> context.createDurableConsumer(news, "all.news");
            case NO_LOCAL -> context.createDurableConsumer(news, "others", "edition IS NOT NULL", true);
            case SHARED ->
                context.createSharedDurableConsumer(
                        news, "urgent", "JMSPriority > 4 AND JMSDeliveryMode = 'PERSISTENT'");
            case SHARED_WITH_CLIENT_ID -> context.createSharedDurableConsumer(news, "team");
            case EMPTY -> context.createSharedDurableConsumer(news, "fresh", "edition = 'new'");
        };
    }

    /** Publishes "urgent" as the subscribers' own client, and then "plain" as another. */
    static List<String> publish(ConnectionFactory factory, String edition) throws NamingException {
        try (JMSContext own = factory.createContext();
                JMSContext other = factory.createContext()) {
            own.setClientID(CLIENT);
            own.createProducer().setProperty("edition", edition).setPriority(5).send(news(), edition + " urgent");
            other.createProducer().setProperty("edition", edition).send(news(), edition + " plain");
        }
        return List.of();
    }

    @SuppressWarnings("BanJNDI") // A fixed name, local to the server.
    private static Topic news() throws NamingException {
        return InitialContext.doLookup("java:/topic/News");
    }
}
