package dev.parley.admin.socket;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;

/** A client, as the one thread that serves it sees it. That thread is interrupted as soon as the client has gone. */
public final class SocketClient {

    private final FrameChannel connection;
    private final BlockingQueue<FrameChannel.Frame> arrivals = new SynchronousQueue<>();

    SocketClient(FrameChannel connection) {
        this.connection = connection;
    }

    public void send(FrameChannel.Frame frame) throws IOException {
        try {
            connection.send(frame);
        } catch (IOException e) {
            // The watcher may not have noticed yet.
            Thread.currentThread().interrupt();
            throw e;
        }
    }

    public FrameChannel.Frame receive() throws IOException {
        try {
            return arrivals.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the client has gone");
        }
    }

    /** Reads ahead of the serving thread, since only a read shows that the client has gone. Ends by throwing. */
    void watch() throws IOException, InterruptedException {
        while (true) {
            arrivals.put(connection.receive());
        }
    }
}
