package dev.parley.it.benchmark;

import dev.parley.it.benchmark.app.ArtemisTraffic;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.util.Map;

/** Artemis on one of its tuned journals. */
final class ArtemisSide {
    private ArtemisSide() {}

    static Contender deploy(WildFly server, Application application, Journal journal, int readers) {
        Management management = server.management();
        String name = journal.broker() + readers;
        String requests = addQueue(management, journal, name + "_requests");
        String replies = addQueue(management, journal, name + "_replies");
        management.deploy(application
                .archive(
                        name,
                        journal.adapter(),
                        Map.of(
                                "destinationLookup",
                                requests,
                                "destinationType",
                                "jakarta.jms.Queue",
                                "maxSession",
                                readers),
                        Map.of(
                                "requests",
                                requests,
                                "replies",
                                replies,
                                "pooledFactory",
                                journal.pooledFactory(),
                                "plainFactory",
                                journal.plainFactory()))
                .addClass(ArtemisTraffic.class));
        // The queue is paused and the consumers stay. Were they restarted, the first one up would take every group.
        String queue = journal.address() + "/jms-queue=" + name + "_requests";
        return new Contender(
                "Artemis, " + journal.description(),
                server.http(),
                name,
                open -> management.execute(queue, open ? "resume" : "pause", Map.of()));
    }

    private static String addQueue(Management management, Journal journal, String name) {
        String lookup = "java:/jms/" + name;
        management.execute(journal.address() + "/jms-queue=" + name, "add", Map.of("entries", Journal.list(lookup)));
        return lookup;
    }
}
