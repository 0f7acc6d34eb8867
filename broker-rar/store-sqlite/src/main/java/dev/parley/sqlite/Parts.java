package dev.parley.sqlite;

import java.nio.file.Path;

/** The pieces of an open store that its transactions share. */
record Parts(
        Readers readers,
        ViewReaders viewReaders,
        GroupCommit writer,
        LockTable locks,
        LargeBodies largeBodies,
        PreparedBranches branches) {

    static Parts over(Path file, Sql writing) {
        GroupCommit writer = new GroupCommit(file, writing);
        LockTable locks = new LockTable();
        Readers readers = new Readers(file);
        return new Parts(
                readers,
                new ViewReaders(file, readers, writer),
                writer,
                locks,
                new LargeBodies(writer),
                new PreparedBranches(writer, locks));
    }
}
