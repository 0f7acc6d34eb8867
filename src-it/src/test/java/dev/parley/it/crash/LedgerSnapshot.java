package dev.parley.it.crash;

import dev.parley.it.crash.app.Stage;
import dev.parley.testing.PostgresServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The committed rows at one moment. */
final class LedgerSnapshot {
    private final Map<String, List<Integer>> numbers = new HashMap<>();

    LedgerSnapshot(PostgresServer postgres) {
        for (String row : postgres.query("SELECT concat_ws(' ', stream, stage, number) FROM ledger ORDER BY id")) {
            int last = row.lastIndexOf(' ');
            numbers.computeIfAbsent(row.substring(0, last), key -> new ArrayList<>())
                    .add(Integer.valueOf(row.substring(last + 1)));
        }
    }

    /** The orders of a stream that have passed a stage, in the order in which they did. */
    List<Integer> numbers(String stream, Stage stage) {
        return numbers.getOrDefault(stream + " " + stage, List.of());
    }
}
