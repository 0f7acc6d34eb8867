package dev.parley.engine.intake;

import static java.util.stream.Collectors.toSet;

import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.node.Signals;
import dev.parley.engine.sql.RequestedDialog;
import dev.parley.engine.work.GroupHolders;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * The groups that the intake has found locked. For one thread at a time.
 *
 * <p>A listener takes a group with a backlog again as soon as it has committed, so the intake would hardly ever find it
 * free. A group that is locked at two steps in a row is therefore reserved: readers pass over it until the intake has had
 * it. Every node's intake does the same, so all readers give way.
 */
final class BusyGroups {

    private static final int MOST_GROUPS = 256;

    /** A group that stays locked for more steps is not in a busy listener's hands, so it is tried less often. */
    private static final int HASTY_STEPS = 80;

    /** {@code steps} counts those at which the group has been locked. */
    private record Busy(RequestedDialog dialog, int steps) {}

    private final GroupHolders holders;
    private final Signals signals;
    private Map<UUID, Busy> atLastStep = Map.of();
    private Map<UUID, Busy> atThisStep = new LinkedHashMap<>();
    private final Set<Integer> servicesOfFreed = new HashSet<>();

    BusyGroups(GroupHolders holders, Signals signals) {
        this.holders = holders;
        this.signals = signals;
    }

    /** One dialog of each group that the last step has found locked. */
    List<RequestedDialog> toRetry() {
        return atLastStep.values().stream().map(Busy::dialog).toList();
    }

    boolean isBusy(UUID group) {
        return atThisStep.containsKey(group);
    }

    void foundLocked(UUID group, RequestedDialog dialog) {
        Busy before = atLastStep.get(group);
        if (atThisStep.size() < MOST_GROUPS) {
            atThisStep.putIfAbsent(group, new Busy(dialog, before == null ? 1 : before.steps() + 1));
        }
    }

    void locked(HeldGroup group) {
        Integer service = group.service();
        if (service != null && holders.reserved().contains(group.id())) {
            servicesOfFreed.add(service);
        }
    }

    /**
     * Returns whether the next step should follow soon.
     *
     * @param reserves false if there may be no next step, which alone would end a reservation
     */
    boolean endStep(boolean reserves) {
        atLastStep = atThisStep;
        atThisStep = new LinkedHashMap<>();
        holders.reserveOnly(atLastStep.entrySet().stream()
                .filter(busy -> reserves && busy.getValue().steps() > 1)
                .map(Map.Entry::getKey)
                .collect(toSet()));
        servicesOfFreed.forEach(signals::arrived);
        servicesOfFreed.clear();
        return atLastStep.values().stream().anyMatch(busy -> busy.steps() < HASTY_STEPS);
    }
}
