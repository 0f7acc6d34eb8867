package dev.parley.sqlite;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.OpenWork;
import dev.parley.sqlite.connection.GroupCommit;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.statement.BranchWork;
import dev.parley.sqlite.statement.Write;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLong;

/** The branches between prepare and their outcome, each with its locks and its writes. Thread-safe. */
final class PreparedBranches implements OpenWork {

    private record Branch(long row, LockTable.Owner owner, List<Write> writes, long preparedAt, boolean recovered) {}

    private static final String INSERT = "INSERT INTO branch VALUES (?, ?, ?, ?, ?, ?)";

    private final GroupCommit writer;
    private final LockTable locks;
    private final HeadJournal heads;
    private final ConcurrentMap<BranchId, Branch> branches = new ConcurrentHashMap<>();
    private final AtomicLong lastRow = new AtomicLong();

    PreparedBranches(GroupCommit writer, LockTable locks, HeadJournal heads) {
        this.heads = heads;
        this.writer = writer;
        this.locks = locks;
    }

    /** Locks the groups of the stored branches again. Returns the ids of the large bodies that they have staged. */
    Set<Long> recover(Sql sql) throws SQLException {
        Set<Long> staged = new HashSet<>();
        try (ResultSet rows =
                sql.query("SELECT id, format_id, global, qualifier, work, prepared_at FROM branch ORDER BY id")) {
            while (rows.next()) {
                BranchId id = new BranchId(rows.getInt(2), rows.getString(3), rows.getString(4));
                BranchWork work = BranchWork.decode(id, rows.getBytes(5));
                LockTable.Owner owner = new LockTable.Owner();
                work.groups().forEach(group -> locks.tryLock(owner, group));
                locks.prepared(owner, id, rows.getLong(6));
                branches.put(id, new Branch(rows.getLong(1), owner, work.writes(), rows.getLong(6), true));
                lastRow.set(rows.getLong(1));
                Write.cleanUp(work.writes())
                        .forEach(drop -> staged.add(
                                (Long) requireNonNull(drop.parameters().get(0))));
            }
        }
        return staged;
    }

    List<BranchId> list() {
        return List.copyOf(branches.keySet());
    }

    void prepare(BranchId id, LockTable.Owner owner, List<Write> writes) {
        long row = lastRow.incrementAndGet();
        long now = System.currentTimeMillis();
        byte[] work = new BranchWork(locks.heldBy(owner), writes).encode();
        writer.writeOrFail(sql -> {
            sql.update(INSERT, row, id.formatId(), id.global(), id.qualifier(), now, work);
            sql.release(INSERT);
            return row;
        });
        locks.prepared(owner, id, now);
        branches.put(id, new Branch(row, owner, writes, now, false));
    }

    boolean finish(BranchId id, boolean commit) {
        Branch branch = branches.get(id);
        if (branch == null) {
            return false;
        }
        // Only the caller that deletes the row finishes the branch, so nothing is applied twice.
        boolean first = writer.writeOrFail(sql -> {
            if (sql.update("DELETE FROM branch WHERE id = ?", branch.row()) == 0) {
                return false;
            }
            Write.runAll(sql, commit ? branch.writes() : Write.cleanUp(branch.writes()));
            return true;
        });
        if (commit) {
            heads.committed(branch.writes());
        }
        branches.remove(id, branch);
        locks.unlockAll(branch.owner());
        return first;
    }

    @Override
    public boolean finish(Prepared branch, boolean commit) {
        return finish(branch.id(), commit);
    }

    @Override
    public List<Prepared> prepared() {
        long now = System.currentTimeMillis();
        List<Prepared> found = new ArrayList<>();
        branches.forEach((id, branch) -> found.add(
                new Prepared(id, owner(), null, Duration.ofMillis(now - branch.preparedAt()), branch.recovered())));
        return found;
    }

    @Override
    public List<Holder> holders() {
        return locks.holders();
    }
}
