package dev.parley.engine.view;

import static java.util.Objects.requireNonNull;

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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who holds conversation groups: what the store tells, and what this node knows of its own transactions. */
public final class Locks {

    /**
     * A holder, with what only a diagnosis needs.
     *
     * @param forClient whether it works for a remote client of this node, and so has no thread of its own
     */
    public record Row(
            OpenWork.Runner runner,
            boolean forClient,
            Duration age,
            Instant since,
            List<UUID> groups,
            List<String> waiters)
            implements LockHolder {

        @Override
        public String description() {
            return runner.description();
        }
    }

    /** An active transaction of this node. It has a client, a thread or both. */
    private record Own(@Nullable String client, @Nullable Thread thread, int process, Set<UUID> groups) {
        /** A client's statements run on pooled threads, which say nothing about it. */
        OpenWork.Runner name(OpenWork.Runner stored) {
            OpenWork.Runner own = client != null
                    ? new OpenWork.Runner(client, 0, null, null)
                    : OpenWork.Runner.of(requireNonNull(thread));
            return process == 0
                    ? own
                    : new OpenWork.Runner(
                            own.description() + " in " + stored.description(), process, own.thread(), null);
        }
    }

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
        List<Own> own = own();
        Instant now = Instant.ofEpochMilli(clock.millis());
        return reads.openWork().holders().stream()
                .map(holder -> row(holder, own, now))
                .sorted(Comparator.comparing(Row::since))
                .toList();
    }

    /** Adds the thread or the client to a runner, if that is at work in a transaction of this node that holds groups. */
    public OpenWork.Runner named(OpenWork.Runner runner) {
        return named(runner, own());
    }

    /** Whether an operator can roll back the group's holder. That is not so for the transport's own transactions. */
    public boolean canRollBack(UUID group) {
        return holders.all().containsKey(group);
    }

    private List<Own> own() {
        Map<GroupHolders.Holder, Set<UUID>> groups = new HashMap<>();
        holders.all()
                .forEach((group, holder) -> groups.computeIfAbsent(holder, first -> new LinkedHashSet<>())
                        .add(group));
        List<Own> own = new ArrayList<>();
        groups.forEach((holder, held) -> own.add(new Own(holder.client(), holder.thread(), holder.process(), held)));
        own.removeIf(holder -> holder.client() == null && (holder.thread() == null || holder.process() == 0));
        return own;
    }

    private static Row row(OpenWork.Holder holder, List<Own> own, Instant now) {
        Optional<Own> known =
                own.stream().filter(candidate -> isSame(holder, candidate)).findFirst();
        return new Row(
                known.map(found -> found.name(holder.runner())).orElse(holder.runner()),
                known.map(Own::client).isPresent(),
                holder.age(),
                now.minus(holder.age()),
                Stream.concat(holder.groups().stream(), known.stream().flatMap(found -> found.groups().stream()))
                        .distinct()
                        .limit(OpenWork.MOST_GROUPS)
                        .toList(),
                holder.waiters().stream()
                        .map(waiter -> named(waiter, own).description())
                        .toList());
    }

    /** The embedded store has no processes, and the thread that took a client's lock may now work for another client. */
    private static boolean isSame(OpenWork.Holder holder, Own own) {
        return own.process() != 0
                ? own.process() == holder.runner().process()
                : holder.runner().thread() != null && holder.groups().stream().anyMatch(own.groups()::contains);
    }

    private static OpenWork.Runner named(OpenWork.Runner runner, List<Own> own) {
        return own.stream()
                .filter(known -> known.process() != 0
                        ? known.process() == runner.process()
                        : known.thread() != null && known.thread().equals(runner.thread()))
                .findFirst()
                .map(known -> known.name(runner))
                .orElse(runner);
    }
}
