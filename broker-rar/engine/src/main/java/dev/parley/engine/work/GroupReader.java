package dev.parley.engine.work;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claimed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists what a RECEIVE would return from a held group: the stored messages, seen through the transaction's buffer. */
public final class GroupReader {

    private final UnitOfWork unit;
    private final Set<Integer> contracts;
    private final Budget budget;

    private final List<Candidate> candidates = new ArrayList<>();
    private long bytes;
    private boolean full;

    /** No contracts means all. */
    public GroupReader(UnitOfWork unit, Set<Integer> contracts, Budget budget) {
        this.unit = unit;
        this.contracts = contracts;
        this.budget = budget;
    }

    /** Starts with what the claim has already read, so that most deliveries need nothing more from the store. */
    public List<Candidate> read(Claimed claimed) {
        HeldDialog first = unit.adopt(claimed.dialog());
        if (unit.rows().isParked(first)) {
            unit.rows().hide(first.group());
            return candidates;
        }
        take(first, claimed.messages());
        boolean allUsable = candidates.size() >= claimed.messages().size();
        if (candidates.isEmpty() || (!full && allUsable && claimed.othersWait())) {
            readOthers(unit.groupOf(first), candidates.isEmpty() ? null : first);
        }
        return candidates;
    }

    public List<Candidate> read(HeldGroup group) {
        readOthers(group, null);
        return candidates;
    }

    public List<Candidate> read(HeldDialog dialog) {
        dialog.catchUp(unit.now());
        if (unit.rows().isParked(dialog)) {
            return candidates;
        }
        boolean hasStored = dialog.stored() != null && !dialog.isEnded();
        Budget left = new Budget(budget.count() - candidates.size(), budget.bytes() - bytes);
        take(dialog, hasStored ? dialog.inbox().read(unit.store(), left) : List.of());
        return candidates;
    }

    private void readOthers(HeldGroup group, @Nullable HeldDialog done) {
        for (HeldDialog dialog : dialogsWithMessages(group)) {
            if (!full && dialog != done) {
                read(dialog);
            }
        }
    }

    /** The group's dialogs that may have messages: the highest priority first, then the one that has waited longest. */
    private List<HeldDialog> dialogsWithMessages(HeldGroup group) {
        Set<HeldDialog> dialogs = new LinkedHashSet<>();
        if (group.isStored()) {
            // The store still lists the dialogs that this transaction has emptied, ended or moved away.
            int limit = budget.count() + unit.dialogs().size();
            unit.store()
                    .waitingDialogs(requireNonNull(group.service()), group.id(), contracts, limit)
                    .forEach(stored -> dialogs.add(unit.adopt(stored)));
        }
        for (HeldDialog dialog : group.dialogs()) {
            dialog.catchUp(unit.now());
            StoredDialog stored = dialog.stored();
            boolean movedIn = stored != null && !stored.endpoint().group().equals(group.id());
            if (movedIn || dialog.inbox().hasNotices()) {
                dialogs.add(dialog);
            }
        }
        return dialogs.stream()
                .filter(dialog -> dialog.group().equals(group.id()))
                .filter(dialog ->
                        contracts.isEmpty() || contracts.contains(dialog.terms().contract()))
                .sorted(Comparator.comparingInt(dialog -> -dialog.terms().priority()))
                .toList();
    }

    private void take(HeldDialog dialog, List<Message> stored) {
        for (Message message : dialog.deliverable(stored)) {
            if (!budget.admits(candidates.size(), bytes, message.content().size())) {
                full = true;
                return;
            }
            candidates.add(new Candidate(dialog, message));
            bytes += message.content().size();
        }
        full = candidates.size() >= budget.count();
    }
}
