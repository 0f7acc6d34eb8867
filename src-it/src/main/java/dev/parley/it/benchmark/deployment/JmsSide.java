package dev.parley.it.benchmark.deployment;

import dev.parley.it.benchmark.app.JmsTraffic;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jboss.shrinkwrap.api.asset.StringAsset;

/** A JMS listener, on one of Artemis's journals or on Parley. */
public final class JmsSide {
    private JmsSide() {}

    public static Deployment artemis(WildFly server, Application application, Journal journal, int readers) {
        return artemis(server, application, journal, journal.broker() + readers, readers, 1);
    }

    /** The first bean serves the requests, and each other has a queue that stays empty. */
    public static Deployment artemis(
            WildFly server, Application application, Journal journal, String name, int readers, int beans) {
        Management management = server.management();
        String requests = journal.addQueue(management, name + "_requests");
        Map<String, String> settings = settings(
                requests,
                journal.addQueue(management, name + "_replies"),
                journal.pooledFactory(),
                journal.plainFactory());
        List<Map<String, ?>> activations = IntStream.range(0, beans)
                .mapToObj(bean -> bean == 0 ? requests : journal.addQueue(management, name + "_" + bean))
                .<Map<String, ?>>map(queue -> activation(queue, readers))
                .toList();
        management.deploy(application
                .archive(name, journal.adapter(), activations, settings)
                .addClass(JmsTraffic.class));
        // The queue is paused and the consumers stay. Were they restarted, the first one up would take every group.
        String queue = journal.address() + "/jms-queue=" + name + "_requests";
        return new Deployment(
                journal.label(), server, name, open -> management.execute(queue, open ? "resume" : "pause", Map.of()));
    }

    /** An archive with no listener, whose servlet uses the two queues. */
    public static Deployment artemisServlet(WildFly server, Class<?> servlet, Journal journal) {
        return artemis(server, new Application(servlet, Map.of()), journal, journal.broker(), 0, 0);
    }

    public static Deployment parley(WildFly server, Application application, int readers) {
        return parley(server, application, "parley" + readers, readers, 1);
    }

    /** As {@link #artemisServlet}. */
    public static Deployment parleyServlet(WildFly server, Class<?> servlet) {
        return parley(server, new Application(servlet, Map.of()), "parley0", 0, 0);
    }

    private static Deployment parley(WildFly server, Application application, String name, int readers, int beans) {
        String requests = "java:global/jms/" + name + "_requests";
        String replies = "java:global/jms/" + name + "_replies";
        String factory = "java:/parley/JmsConnectionFactory";
        String destinations = Application.lines(Map.of(requests, name + "_requests", replies, name + "_replies"), """
                <jms-destination>
                  <name>%s</name>
                  <interface-name>jakarta.jms.Queue</interface-name>
                  <class-name>dev.parley.jms.ParleyQueue</class-name>
                  <resource-adapter>parley</resource-adapter>
                  <property><name>name</name><value>%s</value></property>
                </jms-destination>
                """);
        return ParleySide.deploy(
                server,
                name,
                application
                        .archive(
                                name,
                                "parley.rar",
                                Collections.nCopies(beans, activation(requests, readers)),
                                settings(requests, replies, factory, factory))
                        .addClass(JmsTraffic.class)
                        .setWebXML(new StringAsset("<web-app xmlns='https://jakarta.ee/xml/ns/jakartaee' version='6.0'>"
                                + destinations + "</web-app>")));
    }

    private static Map<String, ?> activation(String queue, int readers) {
        return Map.of("destinationLookup", queue, "destinationType", "jakarta.jms.Queue", "maxSession", readers);
    }

    private static Map<String, String> settings(String requests, String replies, String pooled, String plain) {
        return Map.of("requests", requests, "replies", replies, "pooledFactory", pooled, "plainFactory", plain);
    }
}
