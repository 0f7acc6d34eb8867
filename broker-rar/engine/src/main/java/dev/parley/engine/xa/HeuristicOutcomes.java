package dev.parley.engine.xa;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.admin.BranchInfo;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.ForcedOutcomes;
import dev.parley.engine.store.OpenWork;
import dev.parley.engine.table.ForcedBranchRow;
import dev.parley.engine.table.Tables;
import dev.parley.engine.work.OwnTransactions;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcomes that operators force on prepared branches, each kept until it is forgotten. Thread-safe.
 *
 * <p>PostgreSQL cannot finish a prepared branch and write a row in one transaction. So the record is written first, and
 * counts only once the branch is no longer prepared: no crash leaves a forced outcome unreported.
 */
public record HeuristicOutcomes(
        StoreReads reads, InstantSource clock, OwnTransactions transactions, Recovery recovery) {

    private record Branch(BranchId branch, int owner, Optional<String> node, State state, Instant since)
            implements BranchInfo {

        static Branch of(ForcedBranchRow row) {
            return new Branch(
                    new BranchId(row.formatId(), row.globalId(), row.qualifier()),
                    row.owner(),
                    Optional.ofNullable(row.node()),
                    row.committed() ? State.FORCED_COMMIT : State.FORCED_ROLLBACK,
                    Instant.ofEpochMilli(row.forcedAt()));
        }

        @Override
        public String id() {
            return branch.toString();
        }
    }

    private record InTransactions(StoreReads reads, OwnTransactions transactions) implements ForcedOutcomes {

        @Override
        public List<ForcedBranchRow> all() {
            return reads.rows(Tables.FORCED_BRANCH).toList();
        }

        @Override
        public void exclusively(UUID id, Runnable work) {
            transactions.run(unit -> {
                unit.group(id);
                work.run();
            });
        }

        @Override
        public boolean set(UUID id, @Nullable ForcedBranchRow row) {
            return transactions.call(unit -> {
                boolean existed = unit.rows().get(Tables.FORCED_BRANCH, id).isPresent();
                if (row != null) {
                    unit.rows().put(row);
                } else if (existed) {
                    unit.rows().delete(Tables.FORCED_BRANCH, id);
                }
                return existed;
            });
        }
    }

    /** The forced branches that this node's transaction manager has yet to forget. */
    public List<BranchId> unforgotten() {
        int own = reads.openWork().owner();
        return records().filter(row -> row.owner() == own).map(Branch::branch).toList();
    }

    /**
     * For a branch that is not prepared: whether it was forced to commit. Empty if it was not forced. It takes no
     * transaction, so it is answered while a migration waits.
     */
    public Optional<Boolean> outcomeOf(BranchId branch) {
        return records()
                .filter(row -> row.branch().equals(branch))
                .findFirst()
                .map(row -> row.state() == BranchInfo.State.FORCED_COMMIT);
    }

    /** Returns false if there is no record of the branch. */
    public boolean forget(String branch) {
        return outcomes().set(key(branch), null);
    }

    public List<BranchInfo> branches() {
        Instant now = Instant.ofEpochMilli(clock.millis());
        Stream<Branch> prepared = reads.openWork().prepared().stream()
                .map(branch -> new Branch(
                        branch.id(),
                        branch.owner(),
                        Optional.ofNullable(branch.node()),
                        BranchInfo.State.PREPARED,
                        now.minus(branch.age())));
        Map<BranchId, Branch> rows = new HashMap<>();
        Stream.concat(prepared, records()).forEach(row -> rows.putIfAbsent(row.branch(), row));
        return rows.values().stream()
                .sorted(Comparator.comparing(Branch::since))
                .<BranchInfo>map(row -> row)
                .toList();
    }

    public void force(String id, boolean commit) {
        ForcedOutcomes outcomes = outcomes();
        outcomes.exclusively(key(id), () -> {
            OpenWork openWork = reads.openWork();
            OpenWork.Prepared branch = openWork.prepared().stream()
                    .filter(prepared -> prepared.id().toString().equalsIgnoreCase(id))
                    .findFirst()
                    .orElseThrow(() -> notPrepared(id));
            outcomes.set(key(id), rowFor(branch, commit));
            if (!openWork.finish(branch, commit)) {
                outcomes.set(key(id), null);
                throw notPrepared(id);
            }
        });
        recovery.wakeAllReaders();
    }

    private ForcedBranchRow rowFor(OpenWork.Prepared branch, boolean commit) {
        BranchId id = branch.id();
        return new ForcedBranchRow(
                key(id.toString()),
                id.formatId(),
                id.global(),
                id.qualifier(),
                branch.owner(),
                branch.node(),
                commit,
                clock.millis());
    }

    private Stream<Branch> records() {
        return outcomes().all().stream().map(Branch::of);
    }

    private ForcedOutcomes outcomes() {
        reads.lifecycle().requireOpen();
        return reads.store().forcedOutcomesDuringMigration().orElseGet(() -> new InTransactions(reads, transactions));
    }

    private static UUID key(String branch) {
        return UUID.nameUUIDFromBytes(branch.toLowerCase(Locale.ROOT).getBytes(UTF_8));
    }

    private static BrokerException notPrepared(String id) {
        return ArgumentChecks.invalid("No branch " + id
                + " is prepared. It may have been finished meanwhile. Run diagnose for those that are in doubt.");
    }
}
