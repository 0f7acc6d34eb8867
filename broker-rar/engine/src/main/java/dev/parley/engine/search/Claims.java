package dev.parley.engine.search;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.model.Rank;
import dev.parley.engine.poison.ConsumedMessages;
import dev.parley.engine.poison.Redelivery;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.GroupReader;
import dev.parley.engine.work.UnitOfWork;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds one transaction's next group by claims, which lock and read in one step. A claim's cost does not depend on the
 * number of messages, but grows with the number of groups that are held.
 */
final class Claims {

    private static final int MANY_OWN = 12;
    private static final int MANY_OTHERS = 128;
    private static final int MOST_HELD_HERE = 32;

    private final UnitOfWork unit;
    private final Redelivery redelivery;
    private final ConsumedMessages consumed;
    private final boolean sharedStore;

    Claims(Searcher searcher, boolean sharedStore) {
        unit = searcher.unit();
        redelivery = searcher.tracker().redelivery();
        consumed = searcher.tracker().consumed();
        this.sharedStore = sharedStore;
    }

    /** Whether so many groups are held that a {@link QueueScan} is cheaper. */
    boolean areDear(Set<Integer> services) {
        return unit.groups().size() >= MANY_OWN
                || unit.holders().countIn(services) + redelivery.heldBackCount() >= MANY_OTHERS;
    }

    /** A listener's claim. */
    Claim forDelivery(Set<Integer> services, Set<Integer> contracts, Budget budget) {
        return new Claim(services, contracts, skippedOrHeldHere(), Rank.LAST, budget);
    }

    /** The first message of the best free group that {@code admit} lets through. Empty if too many are refused. */
    Optional<List<Candidate>> oneMessage(
            Set<Integer> services, UnaryOperator<List<Candidate>> admit, OfferCheck check) {
        Attempts attempts = new Attempts(services, Budget.ofSmallBodies(1), admit, check);
        while (attempts.mayGoOn()) {
            Claimed claimed = unit.store().claim(attempts.next(Rank.LAST));
            List<Candidate> taken = claimed == null ? List.of() : attempts.take(claimed);
            if (claimed == null || !taken.isEmpty()) {
                return Optional.of(taken);
            }
        }
        return Optional.empty();
    }

    /** Reads the best-ranked group, whether this transaction holds it or it is free. Empty if too many are refused. */
    Optional<List<Candidate>> bestGroup(
            Set<Integer> services, Budget budget, Function<Claim, @Nullable Claimed> claims, OfferCheck check) {
        Attempts attempts = new Attempts(services, budget, this::admitToReceive, check);
        while (attempts.mayGoOn()) {
            HeldGroup own = bestHeld(services, false);
            Claimed claimed = claims.apply(attempts.next(own == null ? Rank.LAST : requireNonNull(own.head())));
            if (claimed == null) {
                own = own != null ? own : bestHeld(services, true);
                return Optional.of(
                        own == null ? List.of() : redelivery.join(reader(budget).read(own), consumed, false));
            }
            List<Candidate> taken = attempts.take(claimed);
            if (!taken.isEmpty()) {
                return Optional.of(taken);
            }
        }
        return Optional.empty();
    }

    /** The messages of a newly locked group that a RECEIVE may have now. */
    List<Candidate> admitToReceive(List<Candidate> read) {
        return redelivery.joinNow(read, consumed, false);
    }

    /**
     * The best-ranked group that this transaction holds. With {@code recheck}, each is read again, as messages can
     * arrive for a locked group.
     */
    private @Nullable HeldGroup bestHeld(Set<Integer> services, boolean recheck) {
        HeldGroup best = null;
        Rank bestRank = Rank.LAST;
        for (HeldGroup group : unit.groups().values()) {
            Integer service = group.service();
            if (service == null || !services.contains(service) || redelivery.holdsBack(group.id(), consumed)) {
                continue;
            }
            Rank rank = group.head();
            if (rank == null || recheck) {
                List<Candidate> next = reader(Budget.ofSmallBodies(1)).read(group);
                rank = next.isEmpty() ? Rank.LAST : next.get(0).rank();
                group.head(rank);
            }
            if (rank.isBefore(bestRank)) {
                best = group;
                bestRank = rank;
            }
        }
        return best;
    }

    /** The groups that a claim must pass over. */
    private Set<UUID> skipped() {
        Set<UUID> heldBack = redelivery.heldBack();
        Set<UUID> reserved = unit.holders().reserved();
        if (unit.groups().isEmpty() && reserved.isEmpty()) {
            return heldBack;
        }
        Set<UUID> skipped = new HashSet<>(heldBack);
        skipped.addAll(reserved);
        skipped.addAll(unit.groups().keySet());
        return skipped;
    }

    /**
     * Adds groups that this node's other transactions hold. Telling the database to skip a group is much cheaper than
     * letting it try the lock.
     */
    private Set<UUID> skippedOrHeldHere() {
        if (!sharedStore) {
            return skipped();
        }
        Set<UUID> skipped = new HashSet<>(skipped());
        unit.holders().all().entrySet().stream()
                .limit(MOST_HELD_HERE)
                .filter(held -> !held.getValue().mayHaveBeenForced())
                .forEach(held -> skipped.add(held.getKey()));
        return skipped;
    }

    private GroupReader reader(Budget budget) {
        return new GroupReader(unit, Set.of(), budget);
    }
    /** One search's claims. Each costs more than the last, as it must pass over the groups that were refused. */
    private final class Attempts {
        private final Set<Integer> services;
        private final Budget budget;
        private final UnaryOperator<List<Candidate>> admit;
        private final OfferCheck check;
        private final List<UUID> tried = new ArrayList<>();

        Attempts(Set<Integer> services, Budget budget, UnaryOperator<List<Candidate>> admit, OfferCheck check) {
            this.services = services;
            this.budget = budget;
            this.admit = admit;
            this.check = check;
        }

        boolean mayGoOn() {
            return tried.size() < MANY_OWN && !check.mustMakeWay();
        }

        Claim next(Rank toBeat) {
            Set<UUID> skipped = new HashSet<>(skipped());
            skipped.addAll(tried);
            return new Claim(services, Set.of(), skipped, toBeat, budget).freeingRepeats();
        }

        List<Candidate> take(Claimed claimed) {
            UUID group = claimed.dialog().endpoint().group();
            tried.add(group);
            if (!claimed.locked()) {
                return check.takeIfWanted(claimed.asOffer());
            }
            return unit.unlockIf(group, check::isHeldBack)
                    ? List.of()
                    : admit.apply(reader(budget).read(claimed));
        }
    }
}
