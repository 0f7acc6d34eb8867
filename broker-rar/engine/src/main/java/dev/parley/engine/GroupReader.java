package dev.parley.engine;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.StoredDialog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists what a RECEIVE would return from a held group: the stored messages, seen through the transaction's buffer. */
final class GroupReader {

    private final Holdings holdings;
    private final Set<Integer> contracts;
    private final Budget budget;
    private final long now;
    private final List<Pick> picks = new ArrayList<>();
    private long bytes;
    private boolean full;

    /** No contracts means all. */
    GroupReader(Holdings holdings, Set<Integer> contracts, Budget budget, long now) {
        this.holdings = holdings;
        this.contracts = contracts;
        this.budget = budget;
        this.now = now;
    }

    /** Starts with what the claim has already read, so that most deliveries need nothing more from the store. */
    List<Pick> read(Claimed claimed) {
        HeldDialog first = holdings.adopt(claimed.dialog());
        if (holdings.notes().isParked(first)) {
            holdings.notes().hide(first.group());
            return picks;
        }
        take(first, claimed.messages());
        boolean allUsable = picks.size() >= claimed.messages().size();
        if (picks.isEmpty() || (!full && allUsable && claimed.othersWait())) {
            readOthers(holdings.groupOf(first), picks.isEmpty() ? null : first);
        }
        return picks;
    }

    List<Pick> read(HeldGroup group) {
        readOthers(group, null);
        return picks;
    }

    List<Pick> read(HeldDialog dialog) {
        dialog.catchUp(now);
        if (holdings.notes().isParked(dialog)) {
            return picks;
        }
        boolean hasStored = dialog.stored() != null && !dialog.isEnded();
        Budget left = new Budget(budget.count() - picks.size(), budget.bytes() - bytes);
        take(dialog, hasStored ? dialog.inbox().read(holdings.store(), left) : List.of());
        return picks;
    }

    private void readOthers(HeldGroup group, @Nullable HeldDialog done) {
        for (HeldDialog dialog : candidates(group)) {
            if (!full && dialog != done) {
                read(dialog);
            }
        }
    }

    /** The group's dialogs that may have messages: the highest priority first, then the one that has waited longest. */
    private List<HeldDialog> candidates(HeldGroup group) {
        Set<HeldDialog> candidates = new LinkedHashSet<>();
        if (group.isStored()) {
            // The store still lists the dialogs that this transaction has emptied, ended or moved away.
            int limit = budget.count() + holdings.dialogs().size();
            holdings.store()
                    .waitingDialogs(requireNonNull(group.service()), group.id(), contracts, limit)
                    .forEach(stored -> candidates.add(holdings.adopt(stored)));
        }
        for (HeldDialog dialog : group.dialogs()) {
            dialog.catchUp(now);
            StoredDialog stored = dialog.stored();
            boolean movedIn = stored != null && !stored.endpoint().group().equals(group.id());
            if (movedIn || dialog.inbox().hasNotices()) {
                candidates.add(dialog);
            }
        }
        return candidates.stream()
                .filter(dialog -> dialog.group().equals(group.id()))
                .filter(dialog ->
                        contracts.isEmpty() || contracts.contains(dialog.terms().contract()))
                .sorted(Comparator.comparingInt(dialog -> -dialog.terms().priority()))
                .toList();
    }

    private void take(HeldDialog dialog, List<Message> stored) {
        for (Message message : dialog.deliverable(stored)) {
            if (!budget.admits(picks.size(), bytes, message.content().size())) {
                full = true;
                return;
            }
            picks.add(new Pick(dialog, message));
            bytes += message.content().size();
        }
        full = picks.size() >= budget.count();
    }
}
