package dev.parley.sqlite;

import static java.util.Objects.requireNonNull;

import dev.parley.sqlite.connection.GroupCommit;
import dev.parley.sqlite.connection.LogLimit;
import dev.parley.sqlite.connection.ReadConnections;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.connection.ViewConnections;
import dev.parley.sqlite.statement.LargeBodies;
import java.nio.file.Path;

/** The parts of an open store that its transactions share. */
record Parts(
        Path directory,
        ReadConnections readers,
        ViewConnections viewReaders,
        GroupCommit writer,
        LogLimit log,
        LockTable locks,
        HeadJournal heads,
        LargeBodies largeBodies,
        PreparedBranches branches) {

    static Parts over(Path file, Sql writing) {
        GroupCommit writer = new GroupCommit(file, writing);
        LockTable locks = new LockTable();
        HeadJournal heads = new HeadJournal(locks);
        LogLimit log = new LogLimit(writer);
        ReadConnections readers = new ReadConnections(file, log);
        return new Parts(
                requireNonNull(file.getParent()),
                readers,
                new ViewConnections(readers, log),
                writer,
                log,
                locks,
                heads,
                new LargeBodies(writer),
                new PreparedBranches(writer, locks, heads));
    }
}
