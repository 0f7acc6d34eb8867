package dev.parley.engine.remote.relay;

import dev.parley.engine.link.Address;
import dev.parley.engine.remote.wire.Segment;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** The segments that wait in memory for a link: forwarded ones, and answers that go by route. Thread-safe. */
public final class ForwardBuffer {
    /** A segment, and since when it waits for which neighbour. */
    public record Held(Address address, Segment segment, long since, boolean forwarded) {}

    private final Map<Address, Deque<Held>> queues = new LinkedHashMap<>();
    private long bytes;

    synchronized boolean holdsFor(Address address) {
        return queues.containsKey(address);
    }

    /**
     * Adds a segment, and returns false if there is no room for it. The longest queue is cut first, so a neighbour that
     * is down cannot use up the buffer.
     */
    synchronized boolean hold(Held held, long limit) {
        Deque<Held> own = queues.computeIfAbsent(held.address(), unused -> new ArrayDeque<>());
        own.add(held);
        int count = own.size();
        bytes += held.segment().size();
        while (bytes > limit) {
            Deque<Held> longest = Collections.max(queues.values(), Comparator.comparingInt(Deque::size));
            bytes -= longest.removeLast().segment().size();
        }
        queues.values().removeIf(Deque::isEmpty);
        return own.size() == count;
    }

    /**
     * Offers each neighbour's segments to {@code send}, in order. Drops those from before {@code staleAt}, which their
     * senders have resent by now.
     */
    synchronized void release(long staleAt, BiPredicate<Address, Segment> send) {
        for (Deque<Held> queue : queues.values()) {
            while (!queue.isEmpty()
                    && (queue.element().since() < staleAt
                            || send.test(
                                    queue.element().address(), queue.element().segment()))) {
                bytes -= queue.remove().segment().size();
            }
        }
        queues.values().removeIf(Deque::isEmpty);
    }

    public synchronized List<Held> forwarded() {
        return queues.values().stream()
                .flatMap(Deque::stream)
                .filter(Held::forwarded)
                .toList();
    }
}
