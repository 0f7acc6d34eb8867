package dev.parley.engine.view;

import dev.parley.admin.LockHolder;
import dev.parley.engine.Engine;
import dev.parley.engine.store.OpenWork;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Who holds conversation groups: what the store tells, and what this node knows of its own transactions. */
public final class Locks {

    /** A holder, with what only a diagnosis needs. */
    public record Row(OpenWork.Party party, Duration age, Instant since, List<UUID> groups, List<String> waiters)
            implements LockHolder {

        @Override
        public String description() {
            return party.description();
        }
    }

    private record Own(Thread thread, List<UUID> groups) {}

    private Locks() {}

    /** The oldest first. */
    public static List<Row> of(Engine engine) {
        engine.requireOpen();
        Map<Integer, Own> own = byProcess(engine);
        Instant now = Instant.ofEpochMilli(engine.now());
        return engine.store().openWork().holders().stream()
                .map(holder -> new Row(
                        named(holder.party(), own),
                        holder.age(),
                        now.minus(holder.age()),
                        groupsOf(holder, own),
                        holder.waiters().stream()
                                .map(waiter -> named(waiter, own).description())
                                .toList()))
                .sorted(Comparator.comparing(Row::since))
                .toList();
    }

    /** Whether the holder is one that an operator can roll back. The transport's own transactions are not. */
    public static boolean canRollBack(Engine engine, UUID group) {
        return engine.holders().containsKey(group);
    }

    private static Map<Integer, Own> byProcess(Engine engine) {
        Map<Integer, Own> own = new HashMap<>();
        engine.holders().forEach((group, transaction) -> {
            Thread thread = transaction.thread();
            if (thread != null && transaction.process() != 0) {
                own.computeIfAbsent(transaction.process(), process -> new Own(thread, new ArrayList<>()))
                        .groups()
                        .add(group);
            }
        });
        return own;
    }

    private static OpenWork.Party named(OpenWork.Party party, Map<Integer, Own> own) {
        Own known = own.get(party.process());
        return known == null
                ? party
                : new OpenWork.Party(
                        OpenWork.Party.of(known.thread()).description() + " in " + party.description(),
                        party.process(),
                        known.thread(),
                        null);
    }

    private static List<UUID> groupsOf(OpenWork.Holder holder, Map<Integer, Own> own) {
        Own known = own.get(holder.party().process());
        return Stream.concat(holder.groups().stream(), known == null ? Stream.empty() : known.groups().stream())
                .distinct()
                .limit(OpenWork.MOST_GROUPS)
                .toList();
    }
}
