package dev.parley.engine.search;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.listing.Listing;
import dev.parley.engine.model.Handles;
import dev.parley.engine.poison.ConsumedMessages;
import dev.parley.engine.poison.DeliveryMarks;
import dev.parley.engine.poison.Redelivery;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.GroupReader;
import dev.parley.engine.work.UnitOfWork;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds and locks the messages that one transaction is to get next, by {@link Claims} or by a {@link QueueScan},
 * whichever is cheaper. It consumes nothing.
 */
public final class MessageFinder {

    private final SearchPositions positions;
    private final Searcher searcher;
    private final UnitOfWork unit;
    private final Redelivery redelivery;
    private final ConsumedMessages consumed;
    private final DeliveryMarks marks;
    private final Claims claims;
    private boolean needsPolling;

    public MessageFinder(SearchPositions positions, Searcher searcher, boolean sharedStore) {
        this.positions = positions;
        this.searcher = searcher;
        unit = searcher.unit();
        redelivery = searcher.tracker().redelivery();
        consumed = searcher.tracker().consumed();
        marks = searcher.tracker().marks();
        claims = new Claims(searcher, sharedStore);
    }

    /** Whether the last search with a filter skipped a message that can become available with no signal. */
    public boolean needsPolling() {
        return needsPolling;
    }

    /** For RECEIVE. Without {@code delivers}, no message is marked as delivered. */
    public List<Candidate> bestGroup(Set<Integer> services, Budget budget, boolean delivers) {
        Function<Claim, @Nullable Claimed> claim = delivers ? marks::claim : unit.store()::claim;
        Function<HeldDialog, List<Candidate>> read =
                dialog -> new GroupReader(unit, Set.of(), budget).readStartingWith(dialog);
        Function<HeldDialog, List<Candidate>> admitted = read.andThen(claims::admitToReceive);
        Search search = new Search(
                Listing.of(services),
                MessageFilter.ALL,
                false,
                read,
                claims::admitToReceive,
                check -> claims.bestGroup(services, budget, claim, check));
        Optional<List<Candidate>> claimed =
                claims.areDear(services) ? Optional.empty() : search.claim().apply(new OfferCheck(searcher, search));
        return claimed.or(() -> unit.withNotice(
                                services, dialog -> !admitted.apply(dialog).isEmpty())
                        .map(admitted))
                .orElseGet(() -> scan(search));
    }

    /** For a listener. The result can be empty although a group was locked, if that group turns out to be waiting. */
    public List<Candidate> delivery(
            Set<Integer> services, Set<Integer> contracts, Budget budget, Claim.@Nullable ReaderLimit limit) {
        boolean claimsAreDear = claims.areDear(services);
        Supplier<Claim> claim = () -> claims.forDelivery(services, contracts, budget);
        if (!claimsAreDear && contracts.isEmpty()) {
            return deliveryBy(claim.get().within(limit));
        }
        if (!takeReaderPlace(limit)) {
            return List.of();
        }
        // A whole claim would read past the other contracts' messages each time.
        List<Candidate> atFront =
                claimsAreDear ? List.of() : deliveryBy(claim.get().atFrontOnly());
        if (!unit.groups().isEmpty() && !claimsAreDear) {
            return atFront;
        }
        return scan(new Search(
                new Listing(services, contracts, false, null),
                MessageFilter.ALL,
                true,
                dialog -> new GroupReader(unit, contracts, budget).readStartingWith(dialog),
                this::admitToDelivery,
                check -> Optional.of(deliveryBy(claim.get()))));
    }

    /** Takes a MAX_QUEUE_READERS slot for a scan. A claim can take its own. */
    public boolean takeReaderPlace(Claim.@Nullable ReaderLimit limit) {
        return limit == null || unit.store().takeReaderPlace(limit);
    }

    /** The next message that a filter takes, in exact order, or else a Timer or an Error of a held dialog. */
    public Optional<Candidate> selected(Set<Integer> services, MessageFilter filter) {
        needsPolling = false;
        return stored(services, filter)
                .or(() -> unit.withNotice(
                                services, dialog -> selected(dialog, filter).isPresent())
                        .flatMap(dialog -> selected(dialog, filter)));
    }

    private Optional<Candidate> stored(Set<Integer> services, MessageFilter filter) {
        MessageFilter.Index index = filter.index().orElse(null);
        if (index == null) {
            return selected(Listing.of(services), filter);
        }
        Optional<Candidate> found = selected(new Listing(services, Set.of(), false, index.lookup()), filter);
        // The others go first on a queue with dialogs, or a consumer that always finds its message would never get
        // them.
        return found.filter(candidate -> Handles.isPlain(candidate.span().handle()))
                .or(() -> selected(new Listing(services, Set.of(), true, null), index.others()))
                .or(() -> found);
    }

    /** The next message of a dialog that is held, if the filter takes it. */
    public Optional<Candidate> selected(HeldDialog dialog, MessageFilter filter) {
        List<Candidate> next = dialog.isFinished() ? List.of() : admitSelected(nextOf(dialog), filter);
        return next.stream().findFirst();
    }

    private Optional<Candidate> selected(Listing listing, MessageFilter filter) {
        Function<OfferCheck, Optional<List<Candidate>>> claim =
                check -> claims.oneMessage(listing.services(), read -> admitSelected(read, filter), check);
        return scan(new Search(listing, filter, true, this::nextOf, this::admitOne, claim)).stream()
                .findFirst();
    }

    private List<Candidate> scan(Search search) {
        QueueScan scan = new QueueScan(positions, searcher, search);
        List<Candidate> found = scan.run();
        needsPolling |= scan.needsPolling();
        return found;
    }

    private List<Candidate> deliveryBy(Claim claim) {
        Claimed claimed = marks.claim(claim);
        return claimed == null
                ? List.of()
                : admitToDelivery(new GroupReader(unit, claim.contracts(), claim.budget()).read(claimed));
    }

    private List<Candidate> admitToDelivery(List<Candidate> read) {
        return redelivery.admit(read, consumed, unit.rows());
    }

    private List<Candidate> nextOf(HeldDialog dialog) {
        return new GroupReader(unit, Set.of(), Budget.ofSmallBodies(1)).read(dialog);
    }

    private List<Candidate> admitSelected(List<Candidate> read, MessageFilter filter) {
        return admitOne(read).stream()
                .filter(candidate -> filter.selects(candidate.asReceived(unit.catalog())))
                .toList();
    }

    private List<Candidate> admitOne(List<Candidate> read) {
        // An acquired message has this transaction's own mark, which must not be taken for another node's.
        if (read.isEmpty()
                || consumed.acquired().hasGroup(read.get(0).dialog().group())
                || redelivery.awaitsOthersAttempt(read.get(0), unit.rows())) {
            return List.of();
        }
        return redelivery.joinNow(read, consumed, true);
    }
}
