package dev.parley.it.adapter.boot;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;

/** Sends a message at start-up, to the service that has its application's name, and prints what arrives. */
@Singleton
@Startup
@TransactionManagement(TransactionManagementType.BEAN)
public class StartupSender {
    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    @Resource(lookup = "java:app/AppName")
    String name;

    @PostConstruct
    void start() {
        try (BrokerSession session = broker.createSession()) {
            session.dialog().from(name).to(name).begin().send("DEFAULT", name + " has started");
            System.out.println(session.receive(name).first().orElseThrow().text());
        }
    }
}
