package dev.parley.it.portability;

import dev.parley.it.server.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes Payara's stock domain fit for a test. As it comes, it listens everywhere, forms a cluster and phones home. */
final class PayaraDomain {
    private String text;

    private PayaraDomain(String text) {
        this.text = text;
    }

    /** Leaves the listeners for HTTP and administration, both on loopback, and no other. */
    static void confine(Path domainXml, Ports ports) throws IOException {
        String stock = Files.readString(domainXml);
        // What follows is the template for further instances, of which there are none.
        int template = stock.indexOf("<config name=\"default-config\"");
        PayaraDomain domain = new PayaraDomain(stock.substring(0, template));
        domain.replace("port=\"8080\"", "address=\"127.0.0.1\" port=\"" + ports.http() + "\"");
        domain.replace("port=\"4848\"", "address=\"127.0.0.1\" port=\"" + ports.management() + "\"");
        domain.replace("port=\"8181\"", "address=\"127.0.0.1\" enabled=\"false\" port=\"8181\"");
        // IIOP and JMX.
        domain.replace("address=\"0.0.0.0\"", "address=\"127.0.0.1\" enabled=\"false\"");
        domain.replace(";AUTO_SERVER=TRUE", "");
        domain.replace(
                "<hazelcast-config-specific-configuration>",
                "<hazelcast-config-specific-configuration enabled=\"false\">");
        domain.replace("<diagnostic-service />", """
                <diagnostic-service />
                <phone-home-runtime-configuration enabled="false" />
                <jms-service type="DISABLED" default-jms-host="default_JMS_host">
                  <jms-host name="default_JMS_host" host="127.0.0.1" port="7676" lazy-init="false" />
                </jms-service>
                """);
        domain.replace(",org.apache.felix.shell.remote", "");
        // Each sender that is held for a crash keeps a thread, and the default is five.
        domain.replace(
                "name=\"http-thread-pool\" max-queue",
                "name=\"http-thread-pool\" max-thread-pool-size=\"50\" max-queue");
        domain.replace("<jvm-options>-server", "<jvm-options>-XX:TieredStopAtLevel=1");
        Files.writeString(domainXml, domain.text + stock.substring(template));
    }

    private void replace(String stock, String own) {
        if (!text.contains(stock)) {
            throw new IllegalStateException(
                    "Payara's domain.xml has no " + stock + ". Check what this version listens on.");
        }
        text = text.replace(stock, own);
    }
}
