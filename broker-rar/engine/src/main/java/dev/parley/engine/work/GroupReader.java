package dev.parley.engine.work;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.model.Message;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claimed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists what a RECEIVE would return from a held group: the stored messages, seen through the transaction's buffer. */
public final class GroupReader {

    /** Until a transaction has met this many dialogs of a group, each read lists them again, and so sees every arrival. */
    private static final int MANY_DIALOGS = 16;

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

    /** Reads a dialog, and then the rest of its group. Nothing if the dialog itself has no message. */
    public List<Candidate> readStartingWith(HeldDialog dialog) {
        if (!read(dialog).isEmpty() && !full) {
            readOthers(unit.groupOf(dialog), dialog);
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
        Budget left = budget.after(candidates.size(), bytes);
        take(dialog, hasStored ? dialog.inbox().read(unit.store(), left) : List.of());
        return candidates;
    }

    private void readOthers(HeldGroup group, @Nullable HeldDialog done) {
        if (group.dialogsSeen() >= MANY_DIALOGS) {
            readLargeGroup(group, done);
            return;
        }
        // The store still lists the dialogs that this transaction has emptied, ended or moved away.
        for (HeldDialog dialog : inReadingOrder(group, listed(group, budget.count() + group.dialogsSeen()))) {
            if (!full && dialog != done) {
                read(dialog);
            }
        }
    }

    /**
     * Goes on where the last read of the group stopped. The store is asked again only at the end of the list, and for twice
     * as many dialogs, so that a message's cost does not depend on how many came before it.
     */
    private void readLargeGroup(HeldGroup group, @Nullable HeldDialog done) {
        Set<HeldDialog> alreadyRead = new HashSet<>(Collections.singleton(done));
        readOn(group, alreadyRead);
        if (full) {
            return;
        }
        Set<HeldDialog> earlier = group.readingOrder().dialogs().isEmpty() ? Set.of() : Set.copyOf(group.dialogs());
        int limit = budget.count() + 2 * group.dialogsSeen();
        List<HeldDialog> listed = listed(group, limit);
        List<HeldDialog> order = new ArrayList<>(inReadingOrder(group, listed));
        if (listed.size() == limit) {
            // The earlier dialogs have mostly been emptied, and there are more to list, so they wait for the last
            // round.
            order.removeIf(earlier::contains);
        }
        group.readingOrder(new HeldGroup.ReadingOrder(order, 0));
        readOn(group, alreadyRead);
    }

    private void readOn(HeldGroup group, Set<HeldDialog> alreadyRead) {
        List<HeldDialog> order = group.readingOrder().dialogs();
        int next = group.readingOrder().next();
        for (int i = next; i < order.size() && !full; i++) {
            HeldDialog dialog = order.get(i);
            if (dialog.group().equals(group.id()) && alreadyRead.add(dialog)) {
                read(dialog);
            }
            if (candidates.isEmpty()) {
                next = i + 1;
            }
        }
        group.readingOrder(new HeldGroup.ReadingOrder(order, next));
    }

    /** The group's dialogs for which the store has messages, the best rank first. */
    private List<HeldDialog> listed(HeldGroup group, int limit) {
        return group.isStored()
                ? unit.store().waitingDialogs(requireNonNull(group.service()), group.id(), contracts, limit).stream()
                        .map(unit::adopt)
                        .toList()
                : List.of();
    }

    /** Adds the dialogs whose messages only this transaction knows of. The highest priority goes first, then the oldest. */
    private List<HeldDialog> inReadingOrder(HeldGroup group, List<HeldDialog> listed) {
        Set<HeldDialog> dialogs = new LinkedHashSet<>(listed);
        for (HeldDialog dialog : group.dialogs()) {
            dialog.catchUp(unit.now());
            if (dialog.isMoved() || dialog.inbox().hasNotices()) {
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
