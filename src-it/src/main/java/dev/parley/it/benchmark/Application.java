package dev.parley.it.benchmark;

import dev.parley.it.benchmark.app.Bookings;
import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.app.RoundServlet;
import dev.parley.it.benchmark.app.Settings;
import dev.parley.it.benchmark.app.Tally;
import dev.parley.it.benchmark.app.Traffic;
import java.util.Map;
import java.util.stream.Collectors;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The archive of one contender: a listener, and the servlet that runs its rounds. */
final class Application {
    static final String BEAN = "Listener";

    private final Class<?> listener;
    private final Map<String, String> ownSettings;

    Application(Class<?> listener, Map<String, String> ownSettings) {
        this.listener = listener;
        this.ownSettings = ownSettings;
    }

    /** @param settings what {@link Settings} gives inside the archive */
    WebArchive archive(String name, String adapter, Map<String, ?> activation, Map<String, String> settings) {
        return ShrinkWrap.create(WebArchive.class, name + ".war")
                .addClasses(listener, RoundServlet.class, Traffic.class, Tally.class, Payload.class, Settings.class)
                .addClass(Bookings.class)
                .addAsResource(
                        new StringAsset(lines(ownSettings, "%s=%s%n") + lines(settings, "%s=%s%n")), Settings.FILE)
                .addAsWebInfResource(new StringAsset(descriptor(adapter, activation)), "jboss-ejb3.xml");
    }

    private String descriptor(String adapter, Map<String, ?> activation) {
        String properties = lines(activation, """
                <activation-config-property>
                  <activation-config-property-name>%s</activation-config-property-name>
                  <activation-config-property-value>%s</activation-config-property-value>
                </activation-config-property>
                """);
        return """
                <jboss:ejb-jar xmlns:jboss="urn:jboss:jakartaee:1.0" xmlns="https://jakarta.ee/xml/ns/jakartaee"
                               xmlns:ra="urn:resource-adapter-binding:2.0" version="4.0">
                  <enterprise-beans>
                    <message-driven>
                      <ejb-name>%1$s</ejb-name>
                      <ejb-class>%2$s</ejb-class>
                      <messaging-type>%3$s</messaging-type>
                      <activation-config>%4$s</activation-config>
                    </message-driven>
                  </enterprise-beans>
                  <assembly-descriptor>
                    <ra:resource-adapter-binding>
                      <ejb-name>%1$s</ejb-name>
                      <ra:resource-adapter-name>%5$s</ra:resource-adapter-name>
                    </ra:resource-adapter-binding>
                  </assembly-descriptor>
                </jboss:ejb-jar>
                """.formatted(BEAN, listener.getName(), listener.getInterfaces()[0].getName(), properties, adapter);
    }

    private static String lines(Map<String, ?> entries, String format) {
        return entries.entrySet().stream()
                .map(entry -> format.formatted(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining());
    }
}
