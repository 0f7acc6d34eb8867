package dev.parley.engine.search;

import dev.parley.engine.listing.ListingChanges;
import dev.parley.engine.listing.RankRange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * How far this node's searches with one filter have read a queue. Thread-safe, and never locked during a read.
 *
 * <p>Every message that such a search could take is in the unread ranks, or in a deferral that returns it to them. A rank
 * counts as read only if no open transaction can still commit a message there.
 */
final class SearchPosition {

    private final RankRanges unread = new RankRanges();
    private final List<Pass> passes = new ArrayList<>();
    private Deferrals deferrals = new Deferrals();
    private long version = ListingChanges.NO_VERSION;

    SearchPosition() {
        unread.add(RankRange.ALL);
    }

    synchronized int deferred() {
        return deferrals.size();
    }

    synchronized boolean hasRetries() {
        return deferrals.hasRetries();
    }

    /** Starts a search. It must be closed. */
    Pass begin(Set<Integer> services, Searcher searcher) {
        ListingChanges changes = searcher.unit().store().listingChanges(services, version());
        synchronized (this) {
            version = Math.max(version, changes.version());
            if (changes.anywhere()) {
                deferrals = new Deferrals();
                passes.forEach(pass -> pass.outdated = true);
                unread.add(RankRange.ALL);
            }
            changes.ranks().forEach(rank -> reopen(RankRange.of(rank)));
            Pass pass = new Pass(services, searcher, changes, deferrals.takeEnded(searcher, this::reopen));
            passes.add(pass);
            return pass;
        }
    }

    private synchronized long version() {
        return version;
    }

    private synchronized void reopen(RankRange ranks) {
        unread.add(ranks);
        passes.forEach(pass -> pass.reopened.add(ranks));
    }

    private void reopen(Deferral ended) {
        unread.addAll(ended.ranks);
        for (Pass pass : passes) {
            pass.reopened.addAll(ended.ranks);
            pass.reopenedGroups.addAll(ended.groups);
        }
    }

    /** One search's way through the unread ranks. */
    final class Pass implements AutoCloseable {

        private final Set<Integer> services;
        private final Searcher searcher;
        private final ListingChanges changes;
        private final Map<UUID, Long> retried;

        // What has become unread again since the pass began. The pass may have read those ranks too early.
        private final RankRanges reopened = new RankRanges();
        private final Set<UUID> reopenedGroups = new HashSet<>();
        private boolean outdated;

        private Pass(Set<Integer> services, Searcher searcher, ListingChanges changes, Map<UUID, Long> retried) {
            this.services = services;
            this.searcher = searcher;
            this.changes = changes;
            this.retried = retried;
        }

        long settledArrival() {
            return changes.settledArrival();
        }

        /** The first ranges to read from this key on. */
        List<RankRange> toRead(long from, int most) {
            RankRange rest = new RankRange(from, RankRange.ALL.last());
            RankRanges merged = new RankRanges();
            synchronized (SearchPosition.this) {
                for (RankRanges source : sources()) {
                    List<RankRange> first = source.within(rest, most);
                    first.forEach(merged::add);
                    if (first.size() == most) {
                        // The source may have more, so nothing behind this point is known to be next.
                        rest = new RankRange(from, first.get(most - 1).last());
                    }
                }
            }
            return merged.within(rest, most);
        }

        /** Whether the group may have an earlier message that this pass has not seen. */
        boolean holdsUp(UUID group) {
            synchronized (SearchPosition.this) {
                return reopenedGroups.contains(group) || deferrals.holdsUp(group, searcher);
            }
        }

        /** Whether messages have appeared all over the queue since the pass began. Asks the store. */
        boolean isOutdated() {
            return searcher.unit()
                    .store()
                    .listingChanges(services, changes.version())
                    .anywhere();
        }

        /** Records that these ranges hold nothing for the filter, apart from the skipped messages. */
        void read(List<RankRange> ranges, List<Skipped> skipped) {
            synchronized (SearchPosition.this) {
                if (outdated) {
                    return;
                }
                List<RankRanges> sources = sources();
                for (RankRange settled : settledPartsOf(ranges)) {
                    sources.forEach(source -> source.remove(settled));
                    reopened.within(settled, Integer.MAX_VALUE).forEach(unread::add);
                }
                for (Skipped message : skipped) {
                    if (message instanceof Skipped.Alone) {
                        unread.add(message.ranks());
                    } else {
                        deferrals.add(message, searcher, retried);
                    }
                }
            }
            for (Skipped message : skipped) {
                if (message instanceof Skipped.Consumed) {
                    searcher.unit().undo().onRollback(() -> reopen(message.ranks()));
                }
            }
        }

        @Override
        public void close() {
            synchronized (SearchPosition.this) {
                passes.remove(this);
            }
        }

        private List<RankRanges> sources() {
            List<RankRanges> sources = deferrals.visibleTo(searcher);
            sources.add(unread);
            return sources;
        }

        private List<RankRange> settledPartsOf(List<RankRange> ranges) {
            List<RankRange> parts = new ArrayList<>();
            for (RankRange range : ranges) {
                for (int priority = 10; priority > 0; priority--) {
                    parts.add(range.within(RankRange.of(priority, settledArrival())));
                }
            }
            parts.removeIf(RankRange::isEmpty);
            return parts;
        }
    }
}
