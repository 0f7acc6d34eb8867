package dev.parley.it.postgres;

import java.util.List;
import java.util.Map;

/** Looks for what an undeployed adapter has left running. */
final class Leftovers {
    private Leftovers() {}

    /** The threads that are Parley's own, or are in its code, the relocated libraries' included. */
    static List<String> threads(Node node) {
        return node
                .management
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
}
