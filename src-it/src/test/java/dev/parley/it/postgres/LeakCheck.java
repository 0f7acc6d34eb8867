package dev.parley.it.postgres;

import dev.parley.it.server.WildFly;
import java.util.List;
import java.util.Map;

/** Looks for what an undeployed adapter has left running. */
public final class LeakCheck {
    private LeakCheck() {}

    /** The threads that are Parley's own, or are in its code, the relocated libraries' included. */
    public static List<String> threads(WildFly server) {
        return server
                .management()
                .execute(
                        "/core-service=platform-mbean/type=threading",
                        "dump-all-threads",
                        Map.of("locked-monitors", false, "locked-synchronizers", false))
                .asList()
                .stream()
                .filter(thread -> thread.get("stack-trace").toString().contains("dev.parley.")
                        || thread.get("thread-name").asString().startsWith("parley"))
                .map(thread -> thread.get("thread-name").asString())
                .toList();
    }

    /** One line for each class loader that has this class after a full collection. */
    public static List<String> copies(WildFly server, String className) {
        server.jcmd("GC.run");
        return server.jcmd("VM.class_hierarchy", className).stream()
                .filter(line -> line.contains("--" + className + "/"))
                .toList();
    }
}
