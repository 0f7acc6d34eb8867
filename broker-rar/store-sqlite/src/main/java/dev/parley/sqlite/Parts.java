package dev.parley.sqlite;

import java.nio.file.Path;

/** The pieces of an open store that its transactions share. */
record Parts(Readers readers, GroupCommit writer, LockTable locks, LargeBodies largeBodies, PreparedBranches branches) {

    static Parts over(Path file, Sql writing) {
        GroupCommit writer = new GroupCommit(file, writing);
        LockTable locks = new LockTable();
        return new Parts(
                new Readers(file), writer, locks, new LargeBodies(writer), new PreparedBranches(writer, locks));
    }
}
