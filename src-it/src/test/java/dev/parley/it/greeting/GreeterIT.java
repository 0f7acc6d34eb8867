package dev.parley.it.greeting;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import jakarta.annotation.Resource;
import java.io.File;
import java.time.Duration;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.ResourceAdapterArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ArquillianExtension.class)
class GreeterIT {
    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    @Deployment(name = "parley", order = 1, testable = false)
    static ResourceAdapterArchive adapter() {
        return ShrinkWrap.createFromZipFile(ResourceAdapterArchive.class, new File("target/parley.rar"));
    }

    @Deployment(order = 2)
    static WebArchive application() {
        return ShrinkWrap.create(WebArchive.class, "greeting.war")
                .addClass(Greeter.class)
                .addAsResource("greeting/parley.sql", "META-INF/parley.sql")
                .setManifest(new StringAsset("Dependencies: deployment.parley.rar\n"));
    }

    @Test
    void theGreeterAnswers() {
        try (BrokerSession session = broker.createSession()) {
            Dialog dialog = session.dialog().from("Visitor").to("Greeter").begin();
            dialog.send("DEFAULT", "world");

            ReceivedMessage answer = session.receive("VisitorQueue")
                    .onDialog(dialog.handle())
                    .waitUpTo(Duration.ofSeconds(30))
                    .first()
                    .orElseThrow();

            assertEquals("Hello, world", answer.text());
            dialog.end();
        }
    }
}
