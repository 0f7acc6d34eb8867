package dev.parley.it.benchmark.deployment;

import dev.parley.it.benchmark.app.Bookings;
import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.app.RoundServlet;
import dev.parley.it.benchmark.app.Settings;
import dev.parley.it.benchmark.app.Tally;
import dev.parley.it.benchmark.app.Traffic;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The archive of one contender: a listener, and the servlet that runs its rounds. */
public final class Application {
    static final String FIRST_BEAN = "Listener0";

    private final Class<?> listener;
    private final Map<String, String> ownSettings;

    public Application(Class<?> listener, Map<String, String> ownSettings) {
        this.listener = listener;
        this.ownSettings = ownSettings;
    }

    /**
     * @param beans the activation properties of each bean
     * @param settings what {@link Settings} gives inside the archive
     */
    WebArchive archive(String name, String adapter, List<Map<String, ?>> beans, Map<String, String> settings) {
        WebArchive archive = ShrinkWrap.create(WebArchive.class, name + ".war")
                .addClasses(listener, RoundServlet.class, Traffic.class, Tally.class, Payload.class, Settings.class)
                .addClass(Bookings.class)
                .addAsResource(
                        new StringAsset(lines(ownSettings, "%s=%s%n") + lines(settings, "%s=%s%n")), Settings.FILE);
        return beans.isEmpty()
                ? archive
                : archive.addAsWebInfResource(new StringAsset(descriptor(adapter, beans)), "jboss-ejb3.xml");
    }

    private String descriptor(String adapter, List<Map<String, ?>> beans) {
        return """
            <jboss:ejb-jar xmlns:jboss="urn:jboss:jakartaee:1.0" xmlns="https://jakarta.ee/xml/ns/jakartaee"
                           xmlns:ra="urn:resource-adapter-binding:2.0" version="4.0">
              <enterprise-beans>%s</enterprise-beans>
              <assembly-descriptor>
                <ra:resource-adapter-binding>
                  <ejb-name>*</ejb-name>
                  <ra:resource-adapter-name>%s</ra:resource-adapter-name>
                </ra:resource-adapter-binding>
              </assembly-descriptor>
            </jboss:ejb-jar>
            """.formatted(
                        IntStream.range(0, beans.size())
                                .mapToObj(i -> bean(i, beans.get(i)))
                                .collect(Collectors.joining()),
                        adapter);
    }

    private String bean(int number, Map<String, ?> activation) {
        String properties = lines(activation, """
            <activation-config-property>
              <activation-config-property-name>%s</activation-config-property-name>
              <activation-config-property-value>%s</activation-config-property-value>
            </activation-config-property>
            """);
        return """
            <message-driven>
              <ejb-name>Listener%d</ejb-name>
              <ejb-class>%s</ejb-class>
              <messaging-type>%s</messaging-type>
              <activation-config>%s</activation-config>
            </message-driven>
            """.formatted(number, listener.getName(), listener.getInterfaces()[0].getName(), properties);
    }

    static String lines(Map<String, ?> entries, String format) {
        return entries.entrySet().stream()
                .map(entry -> format.formatted(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining());
    }
}
