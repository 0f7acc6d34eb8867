package dev.parley.it.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class WildFlyIT {
    @Test
    @Tag("stress")
    void deploymentsOutlastAKillAndNoProcessOutlastsTheTest() {
        long pid;
        try (WildFly server = new WildFly("harness")) {
            server.configuration("standalone.xml")
                    .copyIn(page("copied.war", "one"))
                    .start();
            server.management().deploy(page("managed.war", "two"));
            server.management().deploy(page("managed.war", "three"));
            assertThatThrownBy(
                            () -> server.management().deploy(page("bad.war", "").setWebXML(new StringAsset("<"))))
                    .isInstanceOf(Management.Refused.class)
                    .hasMessageContaining("web.xml");

            server.kill();
            server.property("colour", "green").start();

            assertThat(Http.body(server.http().get("/copied/index.html"))).isEqualTo("one");
            assertThat(Http.body(server.http().get("/managed/index.html"))).isEqualTo("three");
            assertThat(server.management()
                            .read("/core-service=platform-mbean/type=runtime", "system-properties")
                            .get("colour")
                            .asString())
                    .isEqualTo("green");
            server.management().undeploy("managed.war");
            assertThat(server.management().deployments()).containsOnlyKeys("copied.war");
            pid = server.pid();
        }
        assertThat(ProcessHandle.of(pid)).isEmpty();
    }

    private static WebArchive page(String name, String text) {
        return ShrinkWrap.create(WebArchive.class, name).addAsWebResource(new StringAsset(text), "index.html");
    }
}
