package dev.parley.engine.remote;

import dev.parley.engine.link.Address;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** The parcels that wait in memory for a link: forwarded ones, and answers that go by route. Thread-safe. */
final class Depot {
    /** A parcel, and since when it waits for which neighbour. */
    record Held(Address address, Parcel parcel, long since, boolean forwarded) {}

    private final Map<Address, Deque<Held>> queues = new LinkedHashMap<>();
    private long bytes;

    synchronized boolean holdsFor(Address address) {
        return queues.containsKey(address);
    }

    /** Returns false if there is no room. A neighbour that is down cannot keep the room from the others. */
    synchronized boolean hold(Held held, long limit) {
        Deque<Held> own = queues.computeIfAbsent(held.address(), unused -> new ArrayDeque<>());
        own.add(held);
        int count = own.size();
        bytes += held.parcel().size();
        while (bytes > limit) {
            Deque<Held> longest = Collections.max(queues.values(), Comparator.comparingInt(Deque::size));
            bytes -= longest.removeLast().parcel().size();
        }
        queues.values().removeIf(Deque::isEmpty);
        return own.size() == count;
    }

    /** Offers each neighbour's parcels in order, and drops those from before {@code staleAt}: they have been sent again. */
    synchronized void release(long staleAt, BiPredicate<Address, Parcel> send) {
        for (Deque<Held> queue : queues.values()) {
            while (!queue.isEmpty()
                    && (queue.element().since() < staleAt
                            || send.test(
                                    queue.element().address(), queue.element().parcel()))) {
                bytes -= queue.remove().parcel().size();
            }
        }
        queues.values().removeIf(Deque::isEmpty);
    }

    synchronized List<Held> forwarded() {
        return queues.values().stream()
                .flatMap(Deque::stream)
                .filter(Held::forwarded)
                .toList();
    }
}
