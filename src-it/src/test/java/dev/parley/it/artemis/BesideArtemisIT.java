package dev.parley.it.artemis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.artemis.beside.NoteListener;
import dev.parley.it.artemis.branch.CounterServlet;
import dev.parley.it.server.Installation;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.util.Map;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.junit.jupiter.api.Test;

class BesideArtemisIT {

    private static final String SCRIPT = "CREATE QUEUE NoteQueue; CREATE SERVICE Notes ON QUEUE NoteQueue ([DEFAULT]);";

    @Test
    void parleyTakesOnlyWhatNamesItOrWhatArtemisCannotServe() throws IOException {
        try (WildFly server = Installation.server("beside-artemis")) {
            Applications.defineDestinations(server);
            Installation.run(server, "install", "-Dparley.beside=true");
            Applications.copyInto(server);
            server.copyIn(Applications.war("notes", NoteListener.class)
                            .addClass(CounterServlet.class)
                            .addAsResource(new StringAsset(SCRIPT), "META-INF/parley.sql"))
                    .start();

            ApplicationClient notes = new ApplicationClient(server.http(), "/notes/");
            notes.post("send?queue=java:app/jms/notes&factory=java:app/jms/parley&text=hello");
            notes.awaitJournal("notes", "delivered");

            new ApplicationClient(server.http(), "/orders/").awaitJournal("general", "started");
            assertThat(artemisQueues(server, "orders.war")).contains("quoteRequests");
            assertThat(artemisQueues(server, "shipping-jms.xml")).contains("shipments");
        }
    }

    private static String artemisQueues(WildFly server, String deployment) {
        return server.management()
                .execute(
                        "/deployment=" + deployment + "/subsystem=messaging-activemq/server=default",
                        "read-children-names",
                        Map.of("child-type", "jms-queue"))
                .asString();
    }
}
