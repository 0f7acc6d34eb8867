package dev.parley.engine.xa;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.admin.BranchInfo;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Note;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.ForcedOutcomes;
import dev.parley.engine.store.OpenWork;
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
 * <p>PostgreSQL cannot finish a branch and write in one step. So the record is written first, and counts only once the
 * branch is no longer prepared: no crash leaves a forced outcome unreported.
 */
public record HeuristicOutcomes(
        StoreReads reads, InstantSource clock, OwnTransactions transactions, Recovery recovery) {

    private record Row(BranchId branch, int owner, Optional<String> node, State state, Instant since)
            implements BranchInfo {

        static Row decode(Content note) {
            Fields fields = new Fields(note);
            return new Row(
                    new BranchId(fields.next(Integer.class), fields.text(), fields.text()),
                    fields.next(Integer.class),
                    Optional.ofNullable(fields.optionalText()),
                    fields.flag() ? State.FORCED_COMMIT : State.FORCED_ROLLBACK,
                    Instant.ofEpochMilli(fields.number()));
        }

        @Override
        public String id() {
            return branch.toString();
        }
    }

    private record InTransactions(OwnTransactions transactions) implements ForcedOutcomes {

        @Override
        public void exclusively(UUID id, Runnable work) {
            transactions.run(unit -> {
                unit.group(id);
                work.run();
            });
        }

        @Override
        public boolean set(UUID id, @Nullable Content value) {
            return transactions.call(unit -> {
                boolean existed = unit.notes().get(Note.Kind.FORCED, id).isPresent();
                if (existed || value != null) {
                    unit.notes().set(Note.Kind.FORCED, id, value);
                }
                return existed;
            });
        }
    }

    /** The forced branches that this node's transaction manager has yet to forget. */
    public List<BranchId> unforgotten() {
        int own = reads.openWork().owner();
        return records().filter(row -> row.owner() == own).map(Row::branch).toList();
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
        Stream<Row> prepared = reads.openWork().prepared().stream()
                .map(branch -> new Row(
                        branch.id(),
                        branch.owner(),
                        Optional.ofNullable(branch.node()),
                        BranchInfo.State.PREPARED,
                        now.minus(branch.age())));
        Map<BranchId, Row> rows = new HashMap<>();
        Stream.concat(prepared, records()).forEach(row -> rows.putIfAbsent(row.branch(), row));
        return rows.values().stream()
                .sorted(Comparator.comparing(Row::since))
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
            outcomes.set(key(id), encode(branch, commit));
            if (!openWork.finish(branch, commit)) {
                outcomes.set(key(id), null);
                throw notPrepared(id);
            }
        });
        recovery.wakeAllReaders();
    }

    private Content encode(OpenWork.Prepared branch, boolean commit) {
        BranchId id = branch.id();
        return Fields.encode(
                new byte[0],
                id.formatId(),
                id.global(),
                id.qualifier(),
                branch.owner(),
                branch.node(),
                commit,
                clock.millis());
    }

    private Stream<Row> records() {
        return reads.notes(Note.Kind.FORCED, (id, note) -> Row.decode(note));
    }

    private ForcedOutcomes outcomes() {
        reads.lifecycle().requireOpen();
        return reads.store().forcedOutcomesDuringMigration().orElseGet(() -> new InTransactions(transactions));
    }

    private static UUID key(String branch) {
        return UUID.nameUUIDFromBytes(branch.toLowerCase(Locale.ROOT).getBytes(UTF_8));
    }

    private static BrokerException notPrepared(String id) {
        return ArgumentChecks.invalid("No branch " + id
                + " is prepared. It may have been finished meanwhile. Run diagnose for those that are in doubt.");
    }
}
