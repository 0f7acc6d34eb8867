package dev.parley.broker.simulation;

import dev.parley.MessageKind;
import dev.parley.admin.SkippedMessage;
import dev.parley.broker.simulation.MessageCopy.Fate;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreViews;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/** One broker's skipped messages and dead letters. Each must stay until it is received, discarded or dropped. */
final class KeptMessages {
    /** {@code says} is null for the notice that the JMS layer puts among the dead letters when a dialog fails. */
    private record Kept(SetAside says, MessageCopy copy, int generation) {}

    private final SimulatedBroker broker;
    private final ExpectedCounts counts;

    /** In the order in which they were set aside. */
    private final Map<UUID, Kept> all = new LinkedHashMap<>();

    KeptMessages(SimulatedBroker broker, ExpectedCounts counts) {
        this.broker = broker;
        this.counts = counts;
    }

    /** Takes the handles of the dead letters, oldest first. Returns what has been set aside since the last audit. */
    List<SetAside> audit(List<UUID> letters) {
        List<SetAside> fresh = new ArrayList<>();
        for (SkippedMessage skipped :
                broker.engine.views().skippedMessages().stream().toList()) {
            if (!all.containsKey(skipped.id())) {
                fresh.add(add(SetAside.of(skipped)));
            }
            all.get(skipped.id()).copy().found();
        }
        for (UUID handle : letters) {
            if (!all.containsKey(handle)) {
                Message letter = read(handle);
                if (SetAside.isDeadLetter(letter)) {
                    fresh.add(add(SetAside.of(handle, letter)));
                } else {
                    all.put(
                            handle,
                            new Kept(null, new MessageCopy("Notice " + handle, Fate.WAITING), broker.generation));
                }
            }
            all.get(handle).copy().found();
        }
        all.values().forEach(this::reconcile);
        return fresh;
    }

    boolean knows(UUID id) {
        return all.containsKey(id);
    }

    List<UUID> skipped() {
        return all.values().stream()
                .filter(kept -> kept.says() != null
                        && !kept.says().deadLetter()
                        && kept.copy().is(Fate.WAITING))
                .map(kept -> kept.says().id())
                .toList();
    }

    void discarded(UUID id) {
        all.get(id).copy().become(Fate.GONE);
        counts.expect(id, broker, Removal.OPERATOR);
    }

    /**
     * Checks that a consumer got this dead letter in order. {@code taken} accepts those that it has received before.
     */
    void checkTurn(UUID handle, Predicate<UUID> taken) {
        SetAside letter = all.get(handle).says();
        all.entrySet().stream()
                .takeWhile(earlier -> letter != null && !earlier.getKey().equals(handle))
                .filter(earlier -> earlier.getValue().copy().is(Fate.WAITING) && !taken.test(earlier.getKey()))
                .map(earlier -> earlier.getValue().says())
                .forEach(earlier -> Discrepancy.unless(
                        earlier == null || !earlier.isInLineWith(letter), letter, "is received out of order"));
    }

    void received(UUID handle) {
        all.get(handle).copy().become(Fate.RECEIVED);
    }

    private SetAside add(SetAside fresh) {
        for (Kept kept : all.values()) {
            SetAside earlier = kept.says();
            Discrepancy.unless(
                    earlier == null
                            || kept.generation() < broker.generation
                            || fresh.message().kind() != MessageKind.APPLICATION
                            || !earlier.isInLineWith(fresh)
                            || earlier.message().sequence() < fresh.message().sequence(),
                    fresh,
                    "is out of order");
        }
        all.put(fresh.id(), new Kept(fresh, new MessageCopy(fresh, Fate.WAITING), broker.generation));
        counts.expect(fresh, broker, Removal.SET_ASIDE);
        return fresh;
    }

    private void reconcile(Kept kept) {
        if (kept.copy().hasJustGone()) {
            boolean inQueue = kept.says() == null || kept.says().deadLetter();
            Discrepancy.unless(inQueue && kept.generation() < broker.generation, kept.says(), "is lost");
            counts.expect(kept, broker, Removal.DROPPED);
        }
    }

    private Message read(UUID handle) {
        return broker.engine
                .store()
                .views()
                .messages(
                        new StoreViews.Filter(handle, null, Set.of()),
                        Set.of(MessageBox.QUEUE),
                        StoreViews.Place.START,
                        Budget.of(1),
                        true)
                .get(0)
                .message();
    }
}
