package dev.parley.it.benchmark.deployment;

import dev.parley.it.benchmark.app.DepthServlet;
import dev.parley.it.benchmark.app.ScriptServlet;
import dev.parley.it.server.Http;
import dev.parley.it.server.WildFly;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** Acts as the owner of a server's broker, through an archive that must be deployed first. */
public final class ParleyAdmin {
    private static final String NAME = "setup";

    private ParleyAdmin() {}

    public static void deploy(WildFly server) {
        ParleySide.deploy(
                server,
                NAME,
                ShrinkWrap.create(WebArchive.class, NAME + ".war").addClasses(ScriptServlet.class, DepthServlet.class));
    }

    public static void execute(WildFly server, String statements) {
        Http.body(server.http().post("/" + NAME + "/execute", statements));
    }

    static long depth(WildFly server, String queue) {
        return Long.parseLong(Http.body(server.http().get("/" + NAME + "/depth?queue=" + queue)));
    }
}
