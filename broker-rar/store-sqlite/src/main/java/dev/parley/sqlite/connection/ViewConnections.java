package dev.parley.sqlite.connection;

/** Runs the reads of views, which can be long. Thread-safe. */
public final class ViewConnections {

    private final ReadConnections readers;
    private final LogLimit log;

    public ViewConnections(ReadConnections readers, LogLimit log) {
        this.readers = readers;
        this.log = log;
    }

    public <T> T read(Sql.Work<T> work) {
        return log.view(() -> readers.onConnection(work));
    }
}
