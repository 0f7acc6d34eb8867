package dev.parley.it.adapter.boot;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.transaction.UserTransaction;
import java.util.Optional;
import java.util.stream.Stream;

/** Sends through pools with less than XA support, and prints what arrives through the pool that ships. */
@Singleton
@Startup
@TransactionManagement(TransactionManagementType.BEAN)
public class OtherPools {
    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory shipped;

    @Resource(lookup = "java:/parley/LocalTransaction")
    BrokerConnectionFactory local;

    @Resource(lookup = "java:/parley/NoTransaction")
    BrokerConnectionFactory none;

    @Resource
    UserTransaction transaction;

    @PostConstruct
    void start() {
        try (BrokerSession session = shipped.createSession()) {
            transaction.begin();
            send(local, "local-committed");
            transaction.commit();
            transaction.begin();
            send(local, "local-rolled-back");
            transaction.rollback();
            send(none, "none");
            System.out.println("Arrived: "
                    + Stream.generate(session.receive("pools")::first)
                            .takeWhile(Optional::isPresent)
                            .map(message -> message.orElseThrow().text())
                            .sorted()
                            .toList());
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static void send(BrokerConnectionFactory pool, String text) {
        try (BrokerSession session = pool.createSession()) {
            session.dialog().from("pools").to("pools").begin().send("DEFAULT", text);
        }
    }
}
