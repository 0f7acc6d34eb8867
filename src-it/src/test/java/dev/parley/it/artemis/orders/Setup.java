package dev.parley.it.artemis.orders;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.JMSDestinationDefinitions;
import jakarta.jms.Queue;

/** Defines the application's destinations, makes its table, and announces its start. */
@JMSDestinationDefinitions({
    @JMSDestinationDefinition(
            name = "java:app/jms/orders",
            interfaceName = "jakarta.jms.Queue",
            destinationName = "orders"),
    @JMSDestinationDefinition(name = "java:global/jms/confirmations", interfaceName = "jakarta.jms.Queue"),
    @JMSDestinationDefinition(
            name = "java:/jms/queue/quotes",
            interfaceName = "jakarta.jms.Queue",
            destinationName = "quoteRequests"),
    @JMSDestinationDefinition(name = "java:app/jms/tasks", interfaceName = "jakarta.jms.Queue"),
    @JMSDestinationDefinition(name = "java:/jms/queue/notices", interfaceName = "jakarta.jms.Queue"),
    @JMSDestinationDefinition(
            name = "java:global/jms/steps",
            interfaceName = "jakarta.jms.Queue",
            destinationName = "steps"),
    @JMSDestinationDefinition(
            name = "java:/jms/topic/prices",
            interfaceName = "jakarta.jms.Topic",
            destinationName = "prices"),
    @JMSDestinationDefinition(name = "java:app/jms/news", interfaceName = "jakarta.jms.Topic")
})
@Singleton
@Startup
public class Setup {
    @Inject
    private JMSContext jms;

    @Inject
    private OrderHistory history;

    @Resource(lookup = "java:/jms/queue/notices")
    private Queue notices;

    @PostConstruct
    void start() {
        history.createTable();
        jms.createProducer().send(notices, "started");
    }
}
