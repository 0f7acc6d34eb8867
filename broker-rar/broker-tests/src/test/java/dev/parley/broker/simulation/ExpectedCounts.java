package dev.parley.broker.simulation;

import dev.parley.engine.model.Removal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The removal counts that the stores must show. A message may have had several reasons to be removed, so the ledger
 * lists each counter that may have counted it. The counts are right if every message can be assigned to one of its
 * counters.
 */
final class ExpectedCounts {
    /** One store's count for one reason. */
    record Counter(SimulatedBroker simulated, Removal reason) {
        static Set<Counter> of(SimulatedBroker simulated, Collection<Removal> reasons) {
            return reasons.stream()
                    .map(reason -> new Counter(simulated, reason))
                    .collect(Collectors.toSet());
        }

        @Override
        public String toString() {
            return reason + " on " + simulated;
        }
    }

    /** A set of counters is kept as bits, by their places in this list. */
    private final List<Counter> counters = new ArrayList<>();

    /** By sets of counters: how many messages one of them must have counted, and how many it may have. */
    private final Map<Integer, Integer> certain = new HashMap<>();

    private final Map<Integer, Integer> possible = new HashMap<>();

    ExpectedCounts(List<SimulatedBroker> brokers) {
        for (SimulatedBroker broker : brokers) {
            for (Removal reason : Removal.values()) {
                counters.add(new Counter(broker, reason));
            }
        }
    }

    /**
     * Records that the message has left the store, so one of these counters must count it. With no counter, it was
     * lost.
     */
    void expect(Object message, Set<Counter> oneOf) {
        Discrepancy.unless(!oneOf.isEmpty(), message, "is lost: it has left the store, and nothing allows that");
        certain.merge(bits(oneOf), 1, Integer::sum);
        allow(oneOf);
    }

    void expect(Object message, SimulatedBroker simulated, Removal reason) {
        expect(message, Set.of(new Counter(simulated, reason)));
    }

    /**
     * Records a message that one of these counters may count, but need not, because it may have been delivered instead.
     */
    void allow(Set<Counter> oneOf) {
        possible.merge(bits(oneOf), 1, Integer::sum);
    }

    /**
     * By Hall's theorem the messages can be shared out exactly if no set of counters has too few or too many.
     *
     * @param open further messages that may have been counted by now
     */
    void check(Map<SimulatedBroker, Map<Removal, Long>> stored, List<Set<Counter>> open) {
        long[] counted = counters.stream()
                .mapToLong(counter -> stored.get(counter.simulated()).getOrDefault(counter.reason(), 0L))
                .toArray();
        Map<Integer, Integer> upper = new HashMap<>(possible);
        open.forEach(oneOf -> upper.merge(bits(oneOf), 1, Integer::sum));
        for (int i = 0; i < counted.length; i++) {
            check(1 << i, counted, upper);
        }
        // A counter that shares no message with another needs no more than its own check, which is done.
        int shared =
                upper.keySet().stream().filter(set -> Integer.bitCount(set) > 1).reduce(0, (some, more) -> some | more);
        for (int set = shared; set > 0; set = (set - 1) & shared) {
            check(set, counted, upper);
        }
    }

    private void check(int set, long[] counted, Map<Integer, Integer> upper) {
        long sum = 0;
        for (int rest = set; rest > 0; rest &= rest - 1) {
            sum += counted[Integer.numberOfTrailingZeros(rest)];
        }
        int least = 0;
        int most = 0;
        for (Map.Entry<Integer, Integer> messages : upper.entrySet()) {
            int oneOf = messages.getKey();
            least += (oneOf & ~set) == 0 ? certain.getOrDefault(oneOf, 0) : 0;
            most += (oneOf & set) != 0 ? messages.getValue() : 0;
        }
        if (sum < least || sum > most) {
            throw new Discrepancy(
                    counters.stream()
                            .filter(counter -> (bits(Set.of(counter)) & set) != 0)
                            .toList(),
                    "has counted %d, and the ledger has from %d to %d".formatted(sum, least, most));
        }
    }

    private int bits(Set<Counter> some) {
        return some.stream().mapToInt(counter -> 1 << counters.indexOf(counter)).sum();
    }
}
