package dev.parley.engine.view;

import dev.parley.admin.LockHolder;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.OpenWork;
import dev.parley.engine.work.GroupHolders;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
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
    public record Row(OpenWork.Runner runner, Duration age, Instant since, List<UUID> groups, List<String> waiters)
            implements LockHolder {

        @Override
        public String description() {
            return runner.description();
        }
    }

    private record Own(Thread thread, List<UUID> groups) {}

    private final StoreReads reads;
    private final InstantSource clock;
    private final GroupHolders holders;

    public Locks(StoreReads reads, InstantSource clock, GroupHolders holders) {
        this.reads = reads;
        this.clock = clock;
        this.holders = holders;
    }

    /** The oldest first. */
    public List<Row> all() {
        Map<Integer, Own> own = byProcess();
        Instant now = Instant.ofEpochMilli(clock.millis());
        return reads.openWork().holders().stream()
                .map(holder -> new Row(
                        named(holder.runner(), own),
                        holder.age(),
                        now.minus(holder.age()),
                        groupsOf(holder, own),
                        holder.waiters().stream()
                                .map(waiter -> named(waiter, own).description())
                                .toList()))
                .sorted(Comparator.comparing(Row::since))
                .toList();
    }

    /** Whether an operator can roll back the group's holder. That is not so for the transport's own transactions. */
    public boolean canRollBack(UUID group) {
        return holders.all().containsKey(group);
    }

    private Map<Integer, Own> byProcess() {
        Map<Integer, Own> own = new HashMap<>();
        holders.all().forEach((group, transaction) -> {
            Thread thread = transaction.thread();
            if (thread != null && transaction.process() != 0) {
                own.computeIfAbsent(transaction.process(), process -> new Own(thread, new ArrayList<>()))
                        .groups()
                        .add(group);
            }
        });
        return own;
    }

    private static OpenWork.Runner named(OpenWork.Runner runner, Map<Integer, Own> own) {
        Own known = own.get(runner.process());
        return known == null
                ? runner
                : new OpenWork.Runner(
                        OpenWork.Runner.of(known.thread()).description() + " in " + runner.description(),
                        runner.process(),
                        known.thread(),
                        null);
    }

    private static List<UUID> groupsOf(OpenWork.Holder holder, Map<Integer, Own> own) {
        Own known = own.get(holder.runner().process());
        return Stream.concat(holder.groups().stream(), known == null ? Stream.empty() : known.groups().stream())
                .distinct()
                .limit(OpenWork.MOST_GROUPS)
                .toList();
    }
}
