package dev.parley.engine.remote.relay;

import dev.parley.engine.link.Link;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The packets that have arrived and wait to be handled. Reading from neighbours pauses while it is full. Thread-safe.
 */
public final class InboundQueue {
    private static final long FULL = 8 << 20;
    private static final long MOST_AT_ONCE = 2 << 20;

    /** What a packet costs beyond its bytes, so that empty ones count too. */
    private static final int OVERHEAD = 64;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Packet(Link from, byte[] bytes) {}

    private final Deque<Packet> packets = new ArrayDeque<>();
    private final Set<Link> paused = new HashSet<>();
    private long bytes;

    public synchronized void add(Link from, byte[] packet) {
        packets.add(new Packet(from, packet));
        bytes += packet.length + OVERHEAD;
        if (bytes > FULL && paused.add(from)) {
            from.pauseReading(true);
        }
    }

    public synchronized List<Packet> take() {
        List<Packet> taken = new ArrayList<>();
        long leave = Math.max(0, bytes - MOST_AT_ONCE);
        while (bytes > leave) {
            Packet packet = packets.remove();
            bytes -= packet.bytes().length + OVERHEAD;
            taken.add(packet);
        }
        if (bytes < FULL / 2) {
            paused.forEach(link -> link.pauseReading(false));
            paused.clear();
        }
        return taken;
    }

    public synchronized boolean isEmpty() {
        return packets.isEmpty();
    }

    /** A link from this broker to this queue. It needs no limit, as the send windows bound what is sent on it. */
    public Link loop() {
        return new Link() {
            @Override
            public void send(byte[] packet) {
                add(this, packet);
            }

            @Override
            public long backlog() {
                return 0;
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void pauseReading(boolean pause) {}

            @Override
            public void abort(String reason) {
                throw new IllegalStateException("Bug: this broker has sent itself a bad packet. " + reason);
            }

            @Override
            public String neighbour() {
                return "this broker";
            }
        };
    }
}
