package dev.parley.engine.search;

import dev.parley.engine.listing.Listing;
import dev.parley.engine.listing.RankRange;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.SharedGroups;
import dev.parley.engine.store.Offer;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.UnitOfWork;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One search for a transaction's next messages, in exact order of priority and arrival.
 *
 * <p>Most searches end in the first page of their queue. The others go on from a {@link SearchPosition}.
 */
public final class QueueScan {

    private static final int FIRST_PAGE = 8;
    private static final int LARGEST_FIRST_PAGE = 32;
    private static final int LARGEST_PAGE = 512;

    /** Enough for the end of each priority, and some earlier ranges. */
    private static final int FEWEST_RANGES = 16;

    private final SearchPositions positions;
    private final Searcher searcher;
    private final UnitOfWork unit;
    private final Search search;
    private final Listing listing;
    private final OfferCheck check;

    /** The unsettled messages that were listed before the pass last began. */
    private final Set<Rank> listedEarlier = new HashSet<>();

    private boolean needsPolling;

    public QueueScan(SearchPositions positions, Searcher searcher, Search search) {
        this.positions = positions;
        this.searcher = searcher;
        this.search = search;
        unit = searcher.unit();
        listing = search.listing();
        check = new OfferCheck(searcher, search);
    }

    public List<Candidate> run() {
        SearchPositions.Key key =
                new SearchPositions.Key(listing, search.filter().id());
        boolean refusesMany = listing.lookup() == null
                && (isSelective() || !listing.contracts().isEmpty());
        Optional<List<Candidate>> found = refusesMany || positions.has(key) ? Optional.empty() : inFirstPage();
        while (found.isEmpty()) {
            check.passBegins();
            SearchPosition position = positions.of(key);
            try (SearchPosition.Pass pass = position.begin(listing.services(), searcher)) {
                found = inPages(pass);
            }
            needsPolling |= position.hasRetries();
            if (!refusesMany && found.isPresent() && position.deferred() < FIRST_PAGE) {
                positions.drop(key);
            }
        }
        return found.get();
    }

    /** Whether the search has skipped a message that can become available with no signal. */
    public boolean needsPolling() {
        return needsPolling || check.needsPolling();
    }

    private boolean isSelective() {
        return search.filter().isSelective();
    }

    /** Empty if the search must go further. */
    private Optional<List<Candidate>> inFirstPage() {
        // If the filter takes nearly everything, the page need only reach past the groups that this node has locked.
        int size = isSelective() ? FIRST_PAGE : Math.min(unit.holders().all().size() + 1, LARGEST_FIRST_PAGE);
        List<Offer> offers = unit.store().offers(listing, List.of(RankRange.ALL), size, check::isUnavailable);
        for (Offer offer : offers) {
            List<Candidate> taken = check.takeIfWanted(offer);
            if (!taken.isEmpty()) {
                return Optional.of(taken);
            }
        }
        return offers.size() < size ? Optional.of(List.of()) : Optional.empty();
    }

    /** Empty if the pass must begin again. */
    private Optional<List<Candidate>> inPages(SearchPosition.Pass pass) {
        long from = RankRange.ALL.first();
        for (int size = isSelective() ? FIRST_PAGE : 2; ; size = Math.min(4 * size, LARGEST_PAGE)) {
            List<RankRange> ranges = pass.toRead(from, Math.max(size, FEWEST_RANGES));
            if (ranges.isEmpty()) {
                return Optional.of(List.of());
            }
            Page page = new Page(pass, ranges, unit.store().offers(listing, ranges, size, check::isUnavailable));
            Optional<List<Candidate>> taken = page.read(size);
            if (taken.isEmpty() || !taken.get().isEmpty()) {
                return taken;
            }
            if (check.mustMakeWay()) {
                return taken;
            }
            if (check.hasMetDeepBacklog() && !isSelective()) {
                needsPolling = true;
                Optional<List<Candidate>> claimed = search.claim().apply(check);
                if (claimed.isPresent()) {
                    return claimed;
                }
            }

            from = page.next;
        }
    }

    /** The first messages of some ranges. */
    private final class Page {

        private final SearchPosition.Pass pass;
        private final List<RankRange> ranges;
        private final List<Offer> offers;
        private final List<Skipped> skipped = new ArrayList<>();
        private int range;

        /** The key of the first rank that has not been passed over. */
        private long next;

        Page(SearchPosition.Pass pass, List<RankRange> ranges, List<Offer> offers) {
            this.pass = pass;
            this.ranges = ranges;
            this.offers = offers;
            next = ranges.get(0).first();
        }

        /** What is taken from the page, which may be nothing. Empty if the pass must begin again. */
        Optional<List<Candidate>> read(int size) {
            Optional<List<Candidate>> taken = firstTaken();
            if (taken.filter(List::isEmpty).isPresent() && offers.size() < size) {
                next = ranges.get(ranges.size() - 1).last() + 1;
            }
            RankRange passed = new RankRange(RankRange.ALL.first(), next - 1);
            pass.read(ranges.stream().map(passed::within).toList(), skipped);
            return taken;
        }

        private Optional<List<Candidate>> firstTaken() {
            for (Offer offer : offers) {
                check.takeSkipped();
                RankRange ranks = ranksOf(offer);
                if (pass.holdsUp(offer.group())) {
                    check.skipAsBusy(offer, ranks);
                } else if (check.isWanted(offer, ranks)) {
                    if (mayOvertake(offer)) {
                        offers.forEach(listed -> listedEarlier.add(listed.rank()));
                        return Optional.empty();
                    }
                    List<Candidate> taken = check.take(offer, ranks);
                    if (!taken.isEmpty()) {
                        // The group may have been unparked just now, with earlier messages that the pass has not seen.
                        return SharedGroups.includes(offer.group()) && pass.isOutdated()
                                ? Optional.empty()
                                : Optional.of(taken);
                    }
                }
                if (offer.rank().arrival() <= pass.settledArrival()) {
                    skipped.addAll(check.takeSkipped());
                }
                next = ranks.last() + 1;
            }
            return Optional.of(List.of());
        }

        /** The offer's rank, with the empty ones before it, so that the ranks of neighbours join up. */
        private RankRange ranksOf(Offer offer) {
            long key = offer.rank().key();
            while (ranges.get(range).last() < key) {
                range++;
            }
            return new RankRange(Math.max(next, ranges.get(range).first()), key);
        }

        /**
         * Where arrivals are numbered before they commit, a page may show a sender's second message although the page
         * before it missed the first. A pass that begins after the second was listed sees both.
         */
        private boolean mayOvertake(Offer offer) {
            Rank start = Rank.ofKey(ranges.get(0).first());
            return start.priority() == offer.rank().priority()
                    && start.arrival() > pass.settledArrival() + 1
                    && !listedEarlier.contains(offer.rank());
        }
    }
}
