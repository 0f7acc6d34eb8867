package dev.parley.admin.http.repair;

import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.http.exchange.RequestArguments;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** One repair's route: the arguments that it takes, and the act, which returns its outcome. */
record Repair(Set<String> arguments, Function<Call, Map<String, Object>> act) {

    /**
     * One request for a repair.
     *
     * @param repairs those of the operator who asks
     * @param body the new body of a message in Base64, which is no argument because it may be empty and is never logged
     * @param progress takes the reports of a long repair, and throws to stop it
     */
    record Call(BrokerRepairs repairs, RequestArguments given, Optional<String> body, Consumer<Object> progress) {

        int errorCode() {
            String unused = given.required("code");
            return given.values().number("code", 1, 1, Integer.MAX_VALUE);
        }

        /** A dry run is the default, so that a forgotten argument changes nothing. */
        boolean isDryRun() {
            return given.values().flag("dryRun", true);
        }
    }
}
