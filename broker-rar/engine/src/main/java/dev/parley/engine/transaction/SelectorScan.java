package dev.parley.engine.transaction;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Rank;
import dev.parley.engine.poison.ConsumedMessages;
import dev.parley.engine.poison.DeliveryTracker;
import dev.parley.engine.poison.Redelivery;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.Offer;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.GroupReader;
import dev.parley.engine.work.UnitOfWork;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Finds one transaction's next message in exact order of priority and arrival, passing over those that a filter
 * refuses. A refused message holds up its dialog, but not the other plain messages of its group.
 *
 * <p>One pass can serve many searches. Where arrivals are numbered before they commit, a later page may show a sender's
 * second message although an earlier page missed its first. So a pass that needs several pages starts again, and
 * ignores what arrives from then on.
 */
final class SelectorScan {

    private static final int FIRST_PAGE = 8;
    private static final int LARGEST_PAGE = 512;

    /**
     * After skipping this many messages of locked groups, the scan uses a claim, whose cost does not depend on their
     * number.
     */
    private static final int MOST_PASSED_OVER = 64;

    private final UnitOfWork unit;
    private final Redelivery redelivery;
    private final Supplier<Set<UUID>> skipped;
    private final ConsumedMessages consumed;

    private final MessageFilter filter;

    private final Set<UUID> seen = new HashSet<>();
    private final Set<UUID> locked = new HashSet<>();
    private Rank after = Rank.FIRST;
    private long latestArrival = Long.MAX_VALUE;
    private boolean paged;
    private int passed;

    SelectorScan(UnitOfWork unit, DeliveryTracker tracker, Supplier<Set<UUID>> skipped, MessageFilter filter) {

        this.unit = unit;
        this.skipped = skipped;
        redelivery = tracker.redelivery();
        consumed = tracker.consumed();

        this.filter = filter;
    }

    /** Whether this pass has needed more than one page, and so is worth continuing. */
    boolean isPaged() {
        return paged;
    }

    Optional<Candidate> next(Set<Integer> services) {
        passed = 0;
        for (int size = firstPage(); ; size = Math.min(4 * size, LARGEST_PAGE)) {
            List<Offer> offers = unit.store().offers(services, after, size, unit::isHeldByAnother);
            Optional<Candidate> candidate = firstOf(offers);
            if (candidate.isPresent() || offers.size() < size) {
                return candidate;
            }
            if (!paged) {
                paged = true;
                latestArrival = unit.store().latestArrival();
                after = Rank.FIRST;
            } else if (passed >= MOST_PASSED_OVER && !filter.isSelective()) {
                return claim(services);
            }
        }
    }

    /** The next message of a dialog that is held, if the filter takes it. */
    Optional<Candidate> from(HeldDialog dialog) {
        return dialog.isFinished() ? Optional.empty() : accept(reader().read(dialog));
    }

    /**
     * The size of the first page. If the filter takes nearly everything, the page need only reach past the groups that
     * this node has locked.
     */
    private int firstPage() {
        return filter.isSelective() || paged
                ? FIRST_PAGE
                : Math.min(unit.holders().all().size() + 1, MOST_PASSED_OVER);
    }

    private Optional<Candidate> firstOf(List<Offer> offers) {
        for (Offer offer : offers) {
            Optional<Candidate> candidate = offer.rank().arrival() > latestArrival ? Optional.empty() : consider(offer);
            if (candidate.isPresent()) {
                return candidate;
            }
            after = offer.rank();
        }
        return Optional.empty();
    }

    private Optional<Candidate> consider(Offer offer) {
        StoreViews.Placed waiting = offer.waiting();
        if (locked.contains(offer.group())) {
            passed++;
        } else if (waiting == null) {
            locked.add(offer.group());
        } else if (seen.add(waiting.dialog().endpoint().handle())) {
            Optional<Candidate> candidate = tryToTake(waiting);
            // The dialog may have more messages, so it must be considered again.
            candidate.ifPresent(any -> seen.remove(waiting.dialog().endpoint().handle()));
            return candidate;
        }
        return Optional.empty();
    }

    private Optional<Candidate> tryToTake(StoreViews.Placed offer) {
        ConversationEndpoint endpoint = offer.dialog().endpoint();
        if (unit.held(endpoint.handle()).isEmpty()) {
            // The filter is asked before locking, as a session may keep its locks for a long time.
            Candidate unlocked = new Candidate(HeldDialog.loaded(offer.dialog()), offer.message());
            boolean busy = unit.isHeldByAnother(endpoint.group())
                    || offer.dialog().parked()
                    || redelivery.join(List.of(unlocked), consumed, true).isEmpty()
                    || redelivery.mustWait(unlocked, consumed, true);
            if (!busy && !selects(unlocked)) {
                return Optional.empty();
            }
            if (busy || unit.tryDialog(endpoint.handle()) != null) {
                locked.add(endpoint.group());
                return Optional.empty();
            }
        }
        return unit.held(endpoint.handle()).flatMap(this::from).or(() -> passOverIfWaiting(endpoint.group()));
    }

    private Optional<Candidate> passOverIfWaiting(UUID group) {
        if (redelivery.holdsBack(group, consumed)) {
            locked.add(group);
        }
        return Optional.empty();
    }

    private Optional<Candidate> claim(Set<Integer> services) {
        while (true) {
            Claimed claimed = unit.store()
                    .claim(new Claim(services, Set.of(), skipped.get(), Rank.LAST, Budget.ofSmallBodies(1)));
            Optional<Candidate> candidate = claimed == null ? Optional.empty() : accept(reader().read(claimed));
            if (claimed == null || candidate.isPresent()) {
                return candidate;
            }
        }
    }

    private Optional<Candidate> accept(List<Candidate> candidates) {
        if (!candidates.isEmpty() && redelivery.awaitsOthersAttempt(candidates.get(0), unit.rows())) {
            return Optional.empty();
        }
        return redelivery.join(candidates, consumed, true).stream()
                .findFirst()
                .filter(candidate -> !redelivery.mustWait(candidate, consumed, true) && selects(candidate));
    }

    private boolean selects(Candidate candidate) {
        HeldDialog dialog = candidate.dialog();
        return filter.selects(
                new Received(DialogFacts.of(dialog.terms(), unit.catalog()), dialog.group(), candidate.message()));
    }

    private GroupReader reader() {
        return new GroupReader(unit, Set.of(), Budget.ofSmallBodies(1));
    }
}
