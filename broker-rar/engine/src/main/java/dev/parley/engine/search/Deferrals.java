package dev.parley.engine.search;

import dev.parley.engine.work.GroupHolders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** The messages that searches have skipped, by what they wait for: a holder's end, the end of a pause, or a retry. */
final class Deferrals {

    /** Linked, so that a seeded run repeats. Holders have no {@code equals} of their own. */
    private final Map<GroupHolders.Holder, Deferral> byHolder = new LinkedHashMap<>();

    private final Map<UUID, Deferral> paused = new LinkedHashMap<>();
    private final RetrySchedule retries = new RetrySchedule();
    private final Map<UUID, Deferral> byGroup = new HashMap<>();

    /**
     * The ranks of the later messages of groups with a deep backlog. They stay here when the group is freed, so that a
     * search which finds it locked again need not read them.
     */
    private final Map<UUID, RankRanges> backlogs = new LinkedHashMap<>();

    private int messages;

    /** About how many messages are deferred. A deep backlog counts as very many. */
    int size() {
        return backlogs.isEmpty() ? messages : Integer.MAX_VALUE;
    }

    boolean hasRetries() {
        return retries.size() > 0;
    }

    /** Whether earlier messages of the group are deferred, and out of this transaction's sight. */
    boolean holdsUp(UUID group, Searcher searcher) {
        Deferral deferral = byGroup.get(group);
        return deferral != null && (deferral != byHolder.get(searcher.self()) || searcher.hasAcquiredFrom(group));
    }

    /** Live views of the deferred ranks that this transaction is to read. */
    List<RankRanges> visibleTo(Searcher searcher) {
        List<RankRanges> visible = new ArrayList<>();
        Deferral own = byHolder.get(searcher.self());
        if (own != null) {
            visible.add(own.unreadByHolder);
        }
        backlogs.values().removeIf(RankRanges::isEmpty);
        backlogs.forEach((group, ranks) -> {
            if (!holdsUp(group, searcher)) {
                visible.add(ranks);
            }
        });
        return visible;
    }

    /** {@code retried} says since when each retry that the search has made has been failing. */
    void add(Skipped skipped, Searcher searcher, Map<UUID, Long> retried) {
        long now = searcher.unit().now();
        if (skipped instanceof Skipped.Busy busy) {
            boolean isFirst = !byGroup.containsKey(busy.group());
            Deferral deferral = deferralOf(busy.group(), searcher, retried.getOrDefault(busy.group(), now));
            if (!isFirst && (busy.deep() || backlogs.containsKey(busy.group()))) {
                backlogs.computeIfAbsent(busy.group(), group -> new RankRanges())
                        .add(busy.ranks());
            } else {
                defer(busy, deferral);
                deferral.unreadByHolder.add(busy.ranks());
            }
        } else if (skipped instanceof Skipped.Consumed consumed) {
            defer(consumed, holdUp(consumed.group(), heldBy(searcher.self())));
        } else if (skipped instanceof Skipped.Refused refused) {
            Deferral deferral = refused.retryAt() > 0
                    ? retries.at(refused.handle(), refused.retryAt())
                    : retries.poll(refused.handle(), retried.getOrDefault(refused.handle(), now), now);
            defer(refused, deferral);
        }
    }

    /** Hands over the deferrals that have ended or are due, and returns since when each retry has been failing. */
    Map<UUID, Long> takeEnded(Searcher searcher, Consumer<Deferral> ended) {
        List<Deferral> taken = new ArrayList<>();
        // A transaction frees all its groups together, so one of them tells whether it is over.
        byHolder.entrySet()
                .removeIf(held -> searcher.holderOf(held.getValue().groups.get(0)) != held.getKey()
                        && taken.add(held.getValue()));
        paused.entrySet().removeIf(pause -> !searcher.isPaused(pause.getKey()) && taken.add(pause.getValue()));
        Map<UUID, Long> retried = new HashMap<>();
        for (RetrySchedule.Retry retry : retries.takeDue(searcher.unit().now())) {
            taken.add(retry.deferral());
            retried.put(retry.key(), retry.since());
        }
        for (Deferral deferral : taken) {
            deferral.groups.forEach(group -> byGroup.remove(group, deferral));
            messages -= deferral.messages;
            ended.accept(deferral);
        }
        return retried;
    }

    private void defer(Skipped message, Deferral deferral) {
        deferral.ranks.add(message.ranks());
        deferral.messages++;
        messages++;
    }

    private Deferral deferralOf(UUID group, Searcher searcher, long since) {
        Deferral known = byGroup.get(group);
        if (known != null) {
            return known;
        }
        GroupHolders.Holder holder = searcher.holderOf(group);
        if (holder != null) {
            return holdUp(group, heldBy(holder));
        }
        if (searcher.isPaused(group)) {
            return holdUp(group, paused.computeIfAbsent(group, unused -> new Deferral()));
        }
        long now = searcher.unit().now();
        // A branch that is in doubt is likely to stay so.
        return holdUp(
                group,
                retries.poll(group, searcher.isInDoubt(group) ? now - RetrySchedule.LONGEST_WAIT_MILLIS : since, now));
    }

    private Deferral heldBy(GroupHolders.Holder holder) {
        return byHolder.computeIfAbsent(holder, unused -> new Deferral());
    }

    private Deferral holdUp(UUID group, Deferral deferral) {
        if (byGroup.putIfAbsent(group, deferral) == null || deferral.groups.isEmpty()) {
            deferral.groups.add(group);
        }
        return deferral;
    }
}
