package dev.parley.engine.xml;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javax.xml.namespace.QName;

/** A part of a content model, with how often it may occur. Immutable. */
record Particle(Term term, long min, long max) {

    sealed interface Term {}

    /** An element or a wildcard. */
    record Leaf(Predicate<QName> names) implements Term {}

    record Group(boolean isChoice, List<Particle> parts) implements Term {}

    /** Whether the bounds say more than "optional" and "repeated". */
    static boolean isCount(long min, long max) {
        return min > 1 || (max > 1 && max != Xsd.UNBOUNDED);
    }

    boolean hasCount() {
        return isCount(min, max)
                || (term instanceof Group group && group.parts().stream().anyMatch(Particle::hasCount));
    }

    /** Matches one element's children. A position is a number of children, and an array of them is sorted. */
    static final class Match {

        private final List<QName> children;
        private int furthest;

        Match(List<QName> children) {
            this.children = children;
        }

        boolean fits(Particle content) {
            return Arrays.binarySearch(ends(content, new int[] {0}), children.size()) >= 0;
        }

        /** The position of the first child that no way of matching the model could accept. */
        int furthest() {
            return furthest;
        }

        /**
         * The positions at which a match can end. There may be several, as nested counts can divide the same children
         * in several ways.
         */
        private int[] ends(Particle particle, int[] starts) {
            int[] current = starts;
            long count = 0;
            for (; count < particle.min() && current.length > 0; count++) {
                int[] next = ends(particle.term(), current);
                if (next.length > 0 && next[0] == current[0]) {
                    // The term can match nothing, so the minimum rules nothing out.
                    break;
                }
                current = next;
            }
            return current.length == 0 || count == particle.max()
                    ? current
                    : endsWithin(particle.max() - count, particle.term(), current);
        }

        /** To reach a position again, with more occurrences used, allows nothing new. So each is tried once. */
        private int[] endsWithin(long occurrences, Term term, int[] starts) {
            int first = starts[0];
            BitSet reached = new BitSet();
            int[] current = starts;
            for (long count = 0; current.length > 0; count++) {
                for (int position : current) {
                    reached.set(position - first);
                }
                if (count == occurrences) {
                    break;
                }
                current = IntStream.of(ends(term, current))
                        .filter(end -> !reached.get(end - first))
                        .toArray();
            }
            return reached.stream().map(offset -> first + offset).toArray();
        }

        private int[] ends(Term term, int[] starts) {
            if (term instanceof Leaf leaf) {
                int[] ends = new int[starts.length];
                int found = 0;
                for (int start : starts) {
                    if (start < children.size() && leaf.names().test(children.get(start))) {
                        ends[found++] = start + 1;
                        furthest = Math.max(furthest, start + 1);
                    }
                }
                return Arrays.copyOf(ends, found);
            }
            Group group = (Group) term;
            int[] ends = group.isChoice() ? new int[0] : starts;
            for (Particle part : group.parts()) {
                ends = group.isChoice() ? union(ends, ends(part, starts)) : ends(part, ends);
            }
            return ends;
        }

        private static int[] union(int[] some, int[] others) {
            if (some.length == 0 || others.length == 0) {
                return some.length == 0 ? others : some;
            }
            return IntStream.concat(IntStream.of(some), IntStream.of(others))
                    .sorted()
                    .distinct()
                    .toArray();
        }
    }
}
