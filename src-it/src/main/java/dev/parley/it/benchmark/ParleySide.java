package dev.parley.it.benchmark;

import dev.parley.it.benchmark.app.ParleyTraffic;
import dev.parley.it.server.WildFly;
import java.util.Map;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** Parley as it ships, with no tuning. */
final class ParleySide {
    private ParleySide() {}

    static Contender deploy(WildFly server, Application application, int readers, int maxMessages) {
        String name = "parley" + readers;
        String definitions = """
                CREATE QUEUE %1$s_requests;
                CREATE QUEUE %1$s_replies;
                CREATE SERVICE %1$s_requests ON QUEUE %1$s_requests ([DEFAULT]);
                CREATE SERVICE %1$s_replies ON QUEUE %1$s_replies;
                """.formatted(name);
        WebArchive archive = application
                .archive(
                        name,
                        "parley.rar",
                        Map.of("queue", name + "_requests", "maxReaders", readers, "maxMessages", maxMessages),
                        Map.of("requests", name + "_requests", "replies", name + "_replies"))
                .addClass(ParleyTraffic.class)
                .addAsResource(new StringAsset(definitions), "META-INF/parley.sql")
                .setManifest(new StringAsset("Dependencies: deployment.parley.rar\n"));
        server.management().deploy(archive);
        return new Contender(
                "Parley",
                server.http(),
                name,
                open -> server.management().deliver(archive.getName(), Application.BEAN, open));
    }
}
