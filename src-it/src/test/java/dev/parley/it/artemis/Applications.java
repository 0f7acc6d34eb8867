package dev.parley.it.artemis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.it.artemis.billing.ejb.Payments;
import dev.parley.it.artemis.billing.model.Invoice;
import dev.parley.it.artemis.billing.web.BillingServlet;
import dev.parley.it.artemis.journal.Journal;
import dev.parley.it.artemis.journal.JournalServlet;
import dev.parley.it.artemis.ledger.EntryServlet;
import dev.parley.it.artemis.mailroom.MailServlet;
import dev.parley.it.artemis.orders.OrdersApplication;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The applications that were written for Artemis, and what they expect of the server's configuration. */
final class Applications {
    private static final String BILLING = "dev/parley/it/artemis/billing/";
    private static final String FIRST_STOCK_QUEUE = "                <jms-queue name=\"ExpiryQueue\"";

    private Applications() {}

    /** Adds the operator's destinations to Artemis's part of a stopped server's configuration. */
    static void defineDestinations(WildFly server) throws IOException {
        Path file = server.directory().resolve("configuration/standalone-full.xml");
        String stock = Files.readString(file);
        if (!stock.contains(FIRST_STOCK_QUEUE)) {
            throw new IllegalStateException(file + " has no ExpiryQueue to put the destinations before");
        }
        Files.writeString(file, stock.replace(FIRST_STOCK_QUEUE, resource("destinations.xml") + FIRST_STOCK_QUEUE));
    }

    static void copyInto(WildFly server) throws IOException {
        Files.writeString(server.directory().resolve("deployments/shipping-jms.xml"), resource("shipping-jms.xml"));
        server.copyIn(war("orders", OrdersApplication.class))
                .copyIn(billing())
                .copyIn(war("mailroom", MailServlet.class));
    }

    /** Needs an XA datasource at {@code java:/Ledger}, so it is not copied in with the others. */
    static WebArchive ledger() {
        return war("ledger", EntryServlet.class);
    }

    private static WebArchive war(String name, Class<?> member) {
        return ShrinkWrap.create(WebArchive.class, name + ".war")
                .addPackage(member.getPackage())
                .addClasses(Journal.class, JournalServlet.class);
    }

    private static EnterpriseArchive billing() {
        return ShrinkWrap.create(EnterpriseArchive.class, "billing.ear")
                .setApplicationXML(BILLING + "application.xml")
                .addAsManifestResource(BILLING + "billing-jms.xml", "billing-jms.xml")
                .addAsLibrary(ShrinkWrap.create(JavaArchive.class, "billing-model.jar")
                        .addPackage(Invoice.class.getPackage())
                        .addClass(Journal.class))
                .addAsModule(ShrinkWrap.create(JavaArchive.class, "billing-ejb.jar")
                        .addPackage(Payments.class.getPackage())
                        .addAsManifestResource(BILLING + "ejb-jar.xml", "ejb-jar.xml")
                        .addAsManifestResource(BILLING + "jboss-ejb3.xml", "jboss-ejb3.xml"))
                .addAsModule(ShrinkWrap.create(WebArchive.class, "billing-web.war")
                        .addClasses(BillingServlet.class, JournalServlet.class));
    }

    private static String resource(String name) throws IOException {
        try (InputStream content = Applications.class.getResourceAsStream(name)) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }
}
