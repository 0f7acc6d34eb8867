package dev.parley.admin.socket;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;

/**
 * The connection to one client, for the thread that serves it. That thread is interrupted when the client disconnects.
 */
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
            // Interrupt here too, since the thread that watches the connection may not have noticed the loss yet.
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

    /**
     * Reads frames on a second thread, because only a read shows that the client has gone. It never returns normally.
     */
    void watch() throws IOException, InterruptedException {
        while (true) {
            arrivals.put(connection.receive());
        }
    }
}
