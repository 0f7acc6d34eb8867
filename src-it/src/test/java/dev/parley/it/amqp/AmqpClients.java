package dev.parley.it.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.adapter.Archives;
import dev.parley.it.greeting.Greeter;
import dev.parley.it.greeting.Greeting;
import dev.parley.it.greeting.Visit;
import dev.parley.it.server.WildFly;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What AMQP clients can do with the beans of any server. A subclass sets up a server that its own test has booted. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class AmqpClients {
    /** The start of the names of the port's I/O threads. */
    protected static final String IO_THREAD = "parley-amqp";

    private static final String LOGIN =
            "CREATE LOGIN app WITH PASSWORD = 'app'; CREATE USER app FOR LOGIN app; GRANT CONTROL TO app;";

    protected final WildFly server;
    protected AmqpGuide guide;

    protected AmqpClients(WildFly server) {
        this.server = server;
    }

    /** Switches the port on, and deploys this. */
    protected abstract void deploy(WebArchive application);

    @BeforeAll
    void deployTheGuidesApplication(@TempDir Path directory) throws IOException {
        guide = new AmqpGuide(server.amqpPort(), directory);
        deploy(Archives.war("desk")
                .addAsWebInfResource(EmptyAsset.INSTANCE, "beans.xml")
                .addClasses(Greeter.class, Visit.class, Greeting.class, ThreadReporter.class)
                .addAsResource(new StringAsset(guide.blocks("sql").get(0) + LOGIN), Archives.SCRIPT));
    }

    @Test
    void aBeanAnswersARequestOnAThreadOfTheServer() throws JMSException {
        try (JMSContext client = connect(JMSContext.AUTO_ACKNOWLEDGE)) {
            Message reply = ask(client, "tea?");

            assertThat(reply.getBody(String.class)).isEqualTo("re tea?");
            assertThat(reply.getStringProperty("thread")).isNotEmpty().doesNotStartWith("parley");
        }
    }

    @Test
    void aTransactedClientHoldsADialogWithATypedBean() throws JMSException {
        try (JMSContext client = connect(JMSContext.SESSION_TRANSACTED)) {
            JMSConsumer replies = client.createConsumer(client.createQueue("Visitor"));
            Queue next = client.createQueue("Greeter?from=Visitor&contract=Visiting");
            for (int sequence = 0; sequence < 3; sequence++) {
                client.createProducer().setJMSType("Visit").send(next, "{\"name\": \"" + sequence + "\"}");
                client.commit();
                Message reply = next(replies);

                assertThat(reply.getJMSType()).isEqualTo("Greeting");
                assertThat(reply.getBody(String.class)).contains("Hello, " + sequence);
                assertThat(reply.getLongProperty("JMS_SSB_Sequence")).isEqualTo(sequence);
                next = client.createQueue("dialog:" + reply.getStringProperty("JMS_SSB_Handle"));
            }
            client.createProducer().setProperty("JMS_SSB_End", true).send(next, client.createMessage());
            client.commit();
        }
    }

    @Test
    void theGuidesPythonClientHoldsADialogWithATypedBean() throws Exception {
        guide.assertPythonClientIsGreeted(false);
    }

    /** With a login that may do everything. */
    protected JMSContext connect(int mode) {
        return new JmsConnectionFactory("app", "app", "amqp://127.0.0.1:" + guide.port()).createContext(mode);
    }

    /** Returns the reply of {@link ThreadReporter}. */
    protected static Message ask(JMSContext client, String text) {
        Queue replies = client.createTemporaryQueue();
        client.createProducer().setJMSReplyTo(replies).send(client.createQueue("Questions"), text);
        return next(client.createConsumer(replies));
    }

    protected static Message next(JMSConsumer consumer) {
        Message message = consumer.receive(WildFly.PATIENCE.toMillis());
        assertThat(message).as("the next message").isNotNull();
        return message;
    }
}
