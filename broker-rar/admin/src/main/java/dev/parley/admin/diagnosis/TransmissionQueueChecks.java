package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.remote.TransmissionChecks;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.SweepTask;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Why messages wait in the transmission queue. A disabled broker or queue is a finding of its own. */
record TransmissionQueueChecks(CheckContext context) {

    private static final int PAGE = 16;

    Stream<Fault> faults() {
        if (!context.catalog().options().enabled()) {
            return Stream.empty();
        }
        Set<UUID> held = new LinkedHashSet<>();
        // Every change of the catalog has the local ones looked at again, which gives them its version as their key.
        held.addAll(page(0, TransmissionChecks.RETRIED - 1, StoreViews.FIRST));
        held.addAll(withKey(context.catalog().version()));
        held.addAll(page(TransmissionChecks.RETRIED, TransmissionChecks.FIRST_BLOCKED - 1, StoreViews.FIRST));
        LongStream.range(TransmissionChecks.FIRST_BLOCKED, TransmissionChecks.BLOCKED)
                .forEach(key -> held.addAll(withKey(key)));
        // Dialogs with the same ends and status are held up alike, so one stands for all.
        Map<List<String>, Supplier<Optional<Fault>>> cases = new LinkedHashMap<>();
        context.reading(store -> {
            held.forEach(handle -> store.peek(handle).ifPresent(dialog -> note(store, dialog, cases)));
            return cases;
        });
        return cases.values().stream().flatMap(fault -> fault.get().stream());
    }

    private void note(StoreTransaction store, StoredDialog dialog, Map<List<String>, Supplier<Optional<Fault>>> cases) {
        ConversationEndpoint.Terms terms = dialog.endpoint().terms();
        if (RemoteEndpoint.is(dialog)) {
            TransmissionChecks.of(store, dialog)
                    .ifPresent(holdup -> cases.putIfAbsent(
                            List.of(holdup.far().remains().terms().farService(), holdup.status()),
                            () -> remote(terms.handle(), holdup)));
        } else if (dialog.peer() == null) {
            cases.putIfAbsent(
                    List.of(terms.farService()),
                    () -> new RouteChecks(context).fault(terms).map(fault -> waiting(fault, terms)));
        }
    }

    /** What this broker can mend comes first, by the catalog as it is now. */
    private Optional<Fault> remote(UUID standIn, TransmissionChecks.Holdup holdup) {
        ConversationEndpoint.Terms own = holdup.far().remains().terms();
        PeerChecks peers = new PeerChecks(context);
        return new RouteChecks(context)
                .fault(own)
                .or(peers::endpoint)
                .or(() -> own.initiator()
                                && own.encryption()
                                && context.catalog().services().has(own.service())
                        ? new CertificateChecks(context)
                                .securing(context.catalog().services().get(own.service()), own.farService())
                        : Optional.empty())
                .or(() -> {
                    boolean overdue = isOverdue(standIn);
                    return holdup.silent() && !overdue
                            ? Optional.empty()
                            : Optional.of(PeerChecks.beyond(own.farService(), holdup.status())
                                    .as(overdue ? Severity.ERROR : Severity.WARNING));
                })
                .map(fault -> waiting(fault, own));
    }

    private boolean isOverdue(UUID standIn) {
        return context
                .engine()
                .store()
                .views()
                .messages(
                        new StoreViews.Filter(standIn, null, Set.of()),
                        Set.of(MessageBox.QUEUE),
                        StoreViews.Place.START,
                        Budget.of(1),
                        false)
                .stream()
                .anyMatch(first -> context.isOverdue(first.message().enqueuedAt()));
    }

    private static Fault waiting(Fault fault, ConversationEndpoint.Terms example) {
        return fault.adding(
                "Messages wait in the transmission queue, such as those of dialog " + example.handle() + ".");
    }

    private List<UUID> withKey(long key) {
        return context.sample(PAGE, after -> page(key, key, after), handle -> handle);
    }

    private List<UUID> page(long firstKey, long lastKey, UUID after) {
        return context
                .engine()
                .store()
                .tasks(SweepTask.TRANSMISSION, lastKey, new SweepTask.Item(firstKey, after), PAGE)
                .stream()
                .map(SweepTask.Item::handle)
                .toList();
    }
}
