package dev.parley.it.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;

/** Counts the kills that have left something unfinished, which an earlier kill had not left already. */
final class UnfinishedWork {
    private final CrashServer site;
    private final Set<String> seen = new HashSet<>();
    private int withBranches;
    private int withLogRecords;
    private int withOrders;

    UnfinishedWork(CrashServer site) {
        this.site = site;
    }

    /** Call it while the server is down. */
    void count() {
        withBranches += seen.addAll(site.preparedInPostgres()) ? 1 : 0;
        withLogRecords += seen.addAll(site.loggedTransactions()) ? 1 : 0;
        withOrders += seen.addAll(site.postgres.query(
                        "SELECT stream || ':' || number FROM ledger GROUP BY 1 HAVING NOT bool_or(stage = 'ANSWERED')"))
                ? 1
                : 0;
    }

    void assertWorkWasInterrupted(Mode mode) {
        assertThat(withOrders).as("kills that left orders under way").isPositive();
        assertThat(withBranches > 0).as("some kill left a prepared branch").isEqualTo(mode != Mode.SHARED_DATASOURCE);
    }

    @Override
    public String toString() {
        return "%d left orders under way, %d prepared branches in PostgreSQL, %d records in the transaction log"
                .formatted(withOrders, withBranches, withLogRecords);
    }
}
