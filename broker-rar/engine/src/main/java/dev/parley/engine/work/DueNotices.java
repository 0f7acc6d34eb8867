package dev.parley.engine.work;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.ConversationEndpoint;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * One transaction's dialogs by the time when they get a Timer or an Error. The holder of a group makes those itself, so
 * no search of the store finds them.
 */
final class DueNotices {

    private record Due(long at, HeldDialog dialog) {}

    private static final Comparator<Due> BY_TIME = Comparator.comparingLong(Due::at)
            .thenComparing(due -> due.dialog().terms().handle());

    private final Map<UUID, HeldDialog> held;
    private final Set<HeldDialog> changed = new LinkedHashSet<>();
    private final Map<UUID, Due> entries = new HashMap<>();
    private final Map<Integer, NavigableSet<Due>> byService = new HashMap<>();

    /** {@code held} is a live view of the transaction's dialogs. */
    DueNotices(Map<UUID, HeldDialog> held) {
        this.held = held;
    }

    /** The dialog is sorted in at the next search, as most transactions make none. */
    void changed(HeldDialog dialog) {
        changed.add(dialog);
    }

    Optional<HeldDialog> first(Set<Integer> services, long now, Predicate<HeldDialog> test) {
        changed.stream().filter(this::isHeld).forEach(this::sortIn);
        changed.clear();
        for (int service : services) {
            for (Due due : entriesOf(service)) {
                if (due.at() > now) {
                    break;
                }
                if (isHeld(due.dialog()) && test.test(due.dialog())) {
                    return Optional.of(due.dialog());
                }
            }
        }
        return Optional.empty();
    }

    private void sortIn(HeldDialog dialog) {
        NavigableSet<Due> sorted = entriesOf(dialog.terms().service());
        Optional.ofNullable(entries.remove(dialog.terms().handle())).ifPresent(sorted::remove);
        Due due = new Due(dialog.noticeDueAt(), dialog);
        if (due.at() != ConversationEndpoint.NEVER) {
            entries.put(dialog.terms().handle(), due);
            sorted.add(due);
        }
    }

    /** False once a rollback to a savepoint has made the transaction forget the dialog. */
    private boolean isHeld(HeldDialog dialog) {
        return held.get(dialog.terms().handle()) == dialog;
    }

    private NavigableSet<Due> entriesOf(int service) {
        return byService.computeIfAbsent(service, unused -> new TreeSet<>(BY_TIME));
    }
}
