package dev.parley.it.subsystem;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import java.util.logging.Logger;

/** Sends "early" to the queue Many each time that its application starts. */
@Singleton
@Startup
public class EarlySender {
    static final String STARTED = "The early sender has started.";

    @Resource(lookup = "java:/JmsXA")
    @SuppressWarnings("NullAway.Init")
    private ConnectionFactory factory;

    @PostConstruct
    void send() {
        Logger.getLogger(EarlySender.class.getName()).info(STARTED);
        try (JMSContext context = factory.createContext()) {
            context.createProducer().send(context.createQueue("Many"), "early");
        }
    }
}
