package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.RemedyForm;
import dev.parley.engine.inspect.NodeInspector;
import dev.parley.runtime.broker.ShellCommands;
import java.time.Duration;

/** What mends a fault. */
record Remedy(RemedyForm form, String text) {

    static Remedy statement(String text) {
        return new Remedy(RemedyForm.STATEMENT, text);
    }

    static Remedy command(NodeInspector node, String command, String... arguments) {
        return new Remedy(RemedyForm.COMMAND, ShellCommands.of(node.storeOptions(), command, arguments));
    }

    /**
     * Ends a database session. It also tests the transaction's age, since a pooled connection may have begun another.
     */
    static Remedy terminating(int process, Duration age) {
        return new Remedy(
                RemedyForm.POSTGRESQL,
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = " + process
                        + " AND xact_start <= now() - interval '" + age.toSeconds() + " s'");
    }

    static Remedy advice(String text) {
        return new Remedy(RemedyForm.ADVICE, text);
    }
}
