package dev.parley.engine;

import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.Offer;
import dev.parley.engine.store.Rank;
import dev.parley.engine.store.StoreViews;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Finds one transaction's next message in exact order of priority and arrival, passing over those that a filter
 * refuses. A refused message holds up its dialog, but not the other one-shots of its group.
 *
 * <p>One pass can serve many searches. Where arrivals are numbered before they commit, a later page may show a sender's
 * second message although an earlier page missed its first. So a pass of several pages ignores what arrives meanwhile.
 */
final class Scan {

    private static final int FIRST_PAGE = 8;
    private static final int LARGEST_PAGE = 512;

    /** After this many messages of locked groups, a claim takes over, whose cost does not depend on their number. */
    private static final int PATIENCE = 64;

    private final Engine engine;
    private final Holdings holdings;
    private final Receiver receiver;
    private final Receipts receipts;

    private final MessageFilter filter;

    private final Set<UUID> seen = new HashSet<>();
    private final Set<UUID> locked = new HashSet<>();
    private Rank after = Rank.FIRST;
    private long horizon = Long.MAX_VALUE;
    private boolean paged;
    private int passed;

    Scan(Engine engine, Holdings holdings, Receiver receiver, MessageFilter filter) {
        this.engine = engine;
        this.holdings = holdings;
        this.receiver = receiver;
        receipts = receiver.receipts();

        this.filter = filter;
    }

    /** Whether this pass has read enough to be worth going on with. */
    boolean isPaged() {
        return paged;
    }

    Optional<Pick> next(Set<Integer> services) {
        passed = 0;
        for (int size = firstPage(); ; size = Math.min(4 * size, LARGEST_PAGE)) {
            List<Offer> offers = holdings.store().offers(services, after, size, this::isHeldByAnother);
            Optional<Pick> pick = firstOf(offers);
            if (pick.isPresent() || offers.size() < size) {
                return pick;
            }
            if (!paged) {
                paged = true;
                horizon = holdings.store().latestArrival();
                after = Rank.FIRST;
            } else if (passed >= PATIENCE && !filter.isSelective()) {
                return claim(services);
            }
        }
    }

    /** The next message of a dialog that is held, if the filter takes it. */
    Optional<Pick> from(HeldDialog dialog) {
        return dialog.isFinished() ? Optional.empty() : accept(reader().read(dialog));
    }

    /** With nothing to refuse, the first free group will do, so the page need only reach past this node's locks. */
    private int firstPage() {
        return filter.isSelective() || paged
                ? FIRST_PAGE
                : Math.min(engine.holders().size() + 1, PATIENCE);
    }

    private Optional<Pick> firstOf(List<Offer> offers) {
        for (Offer offer : offers) {
            Optional<Pick> pick = offer.rank().arrival() > horizon ? Optional.empty() : consider(offer);
            if (pick.isPresent()) {
                return pick;
            }
            after = offer.rank();
        }
        return Optional.empty();
    }

    private Optional<Pick> consider(Offer offer) {
        StoreViews.Placed waiting = offer.waiting();
        if (locked.contains(offer.group())) {
            passed++;
        } else if (waiting == null) {
            locked.add(offer.group());
        } else if (seen.add(waiting.dialog().endpoint().handle())) {
            Optional<Pick> pick = tryToPick(waiting);
            // A dialog may have more.
            pick.ifPresent(any -> seen.remove(waiting.dialog().endpoint().handle()));
            return pick;
        }
        return Optional.empty();
    }

    private Optional<Pick> tryToPick(StoreViews.Placed offer) {
        Endpoint endpoint = offer.dialog().endpoint();
        if (holdings.held(endpoint.handle()).isEmpty()) {
            // Decided before locking, as a session may keep its locks for long.
            Pick unlocked = new Pick(HeldDialog.loaded(offer.dialog()), offer.message());
            boolean busy = isHeldByAnother(endpoint.group())
                    || offer.dialog().parked()
                    || engine.redelivery()
                            .join(List.of(unlocked), receipts, true)
                            .isEmpty()
                    || engine.redelivery().mustWait(unlocked, receipts, true);
            if (!busy && !selects(unlocked)) {
                return Optional.empty();
            }
            if (busy || holdings.tryDialog(endpoint.handle()) != null) {
                locked.add(endpoint.group());
                return Optional.empty();
            }
        }
        return holdings.held(endpoint.handle()).flatMap(this::from).or(() -> passOverIfWaiting(endpoint.group()));
    }

    /** As far as this node knows. */
    private boolean isHeldByAnother(UUID group) {
        Transaction holder = engine.holders().get(group);
        return holder != null
                && !holder.mayHaveBeenForced()
                && !holdings.groups().containsKey(group);
    }

    private Optional<Pick> passOverIfWaiting(UUID group) {
        if (engine.redelivery().holdsBack(group, receipts)) {
            locked.add(group);
        }
        return Optional.empty();
    }

    private Optional<Pick> claim(Set<Integer> services) {
        while (true) {
            Claimed claimed =
                    holdings.store().claim(new Claim(services, Set.of(), receiver.skipped(), Rank.LAST, Budget.of(1)));
            Optional<Pick> pick = claimed == null ? Optional.empty() : accept(reader().read(claimed));
            if (claimed == null || pick.isPresent()) {
                return pick;
            }
        }
    }

    private Optional<Pick> accept(List<Pick> picks) {
        if (!picks.isEmpty() && engine.redelivery().awaitsCrashCount(picks.get(0), holdings.notes())) {
            return Optional.empty();
        }
        return engine.redelivery().join(picks, receipts, true).stream()
                .findFirst()
                .filter(pick -> !engine.redelivery().mustWait(pick, receipts, true) && selects(pick));
    }

    private boolean selects(Pick pick) {
        HeldDialog dialog = pick.dialog();
        return filter.selects(new Received(
                DialogFacts.of(dialog.terms(), engine.catalogs().current()), dialog.group(), pick.message()));
    }

    private GroupReader reader() {
        return new GroupReader(holdings, Set.of(), Budget.of(1), engine.now());
    }
}
