package dev.parley.it.postgres;

import dev.parley.it.server.WildFly;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jboss.dmr.ModelNode;

/** Looks for what an undeployed adapter has left running. */
public final class LeakCheck {
    private LeakCheck() {}

    /** The threads that are Parley's own, or are in its code, the relocated libraries' included. */
    public static List<String> threads(WildFly server) {
        return names(
                server,
                thread -> isIn(thread, "dev.parley.")
                        || thread.get("thread-name").asString().startsWith("parley"));
    }

    /** The threads that are in a package or a class. */
    static List<String> threadsIn(WildFly server, String code) {
        return names(server, thread -> isIn(thread, code));
    }

    private static boolean isIn(ModelNode thread, String code) {
        return thread.get("stack-trace").toString().contains(code);
    }

    private static List<String> names(WildFly server, Predicate<ModelNode> chosen) {
        return server
                .management()
                .execute(
                        "/core-service=platform-mbean/type=threading",
                        "dump-all-threads",
                        Map.of("locked-monitors", false, "locked-synchronizers", false))
                .asList()
                .stream()
                .filter(chosen)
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
