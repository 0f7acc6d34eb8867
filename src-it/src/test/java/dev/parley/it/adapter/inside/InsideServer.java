package dev.parley.it.adapter.inside;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import dev.parley.it.adapter.Archives;
import jakarta.annotation.Resource;
import jakarta.transaction.TransactionManager;
import java.time.Duration;
import org.assertj.core.api.Assertions;
import org.awaitility.Awaitility;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.ResourceAdapterArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the tests that run inside the server share. */
@ExtendWith(ArquillianExtension.class)
abstract class InsideServer {
    static final Duration PATIENCE = Duration.ofMinutes(1);

    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    @Resource(lookup = "java:/TransactionManager")
    TransactionManager transactions;

    @Deployment(name = "parley", order = 1, testable = false)
    static ResourceAdapterArchive adapter() {
        return Archives.adapter();
    }

    @Deployment(order = 2)
    static WebArchive application() {
        return Archives.war("inside")
                .addPackage(InsideServer.class.getPackage())
                .addAsResource(InsideServer.class.getPackage(), "parley.sql", Archives.SCRIPT)
                .addAsLibraries(
                        Archives.jarOf(Assertions.class),
                        Archives.jarOf(Awaitility.class),
                        Archives.jarOf(org.hamcrest.Matcher.class));
    }

    static Dialog send(BrokerSession session, String service, String text) {
        Dialog dialog = session.dialog().from("Client").to(service).begin();
        dialog.send("DEFAULT", text);
        return dialog;
    }

    static void reply(ReceivedMessage message, String text) {
        message.dialog().send("DEFAULT", text);
    }

    String ask(String service) {
        try (BrokerSession session = broker.createSession()) {
            return nextAnswer(session, send(session, service, "Well?"));
        }
    }

    static String nextAnswer(BrokerSession session, Dialog dialog) {
        return session.receive("ClientQueue")
                .onDialog(dialog.handle())
                .waitUpTo(PATIENCE)
                .first()
                .orElseThrow()
                .text();
    }
}
