package dev.parley.engine.search;

import dev.parley.engine.listing.RankRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of ranks, kept as ranges that neither overlap nor touch. */
final class RankRanges {

    /** The last key of each range, by its first. */
    private final NavigableMap<Long, Long> ranges = new TreeMap<>();

    boolean isEmpty() {
        return ranges.isEmpty();
    }

    void add(RankRange range) {
        long first = range.first();
        long last = range.last();
        for (Map.Entry<Long, Long> near = ranges.floorEntry(last + 1);
                near != null && near.getValue() >= first - 1;
                near = ranges.floorEntry(last + 1)) {
            first = Math.min(first, near.getKey());
            last = Math.max(last, near.getValue());
            ranges.remove(near.getKey());
        }
        ranges.put(first, last);
    }

    void addAll(RankRanges other) {
        other.ranges.forEach((first, last) -> add(new RankRange(first, last)));
    }

    void remove(RankRange range) {
        for (Map.Entry<Long, Long> cut = ranges.floorEntry(range.last());
                cut != null && cut.getValue() >= range.first();
                cut = ranges.floorEntry(range.last())) {
            ranges.remove(cut.getKey());
            if (cut.getValue() > range.last()) {
                ranges.put(range.last() + 1, cut.getValue());
            }
            if (cut.getKey() < range.first()) {
                ranges.put(cut.getKey(), range.first() - 1);
            }
        }
    }

    /** The first ranges of the ranks that are in both this set and {@code bounds}, in order. */
    List<RankRange> within(RankRange bounds, int most) {
        List<RankRange> found = new ArrayList<>();
        Long start = ranges.floorKey(bounds.first());
        for (Map.Entry<Long, Long> entry : (start == null ? ranges : ranges.tailMap(start, true)).entrySet()) {
            if (found.size() == most || entry.getKey() > bounds.last()) {
                break;
            }
            RankRange range = new RankRange(entry.getKey(), entry.getValue()).within(bounds);
            if (!range.isEmpty()) {
                found.add(range);
            }
        }
        return found;
    }
}
