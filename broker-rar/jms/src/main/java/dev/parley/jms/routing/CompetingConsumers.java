package dev.parley.jms.routing;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.node.Signals;
import dev.parley.engine.request.ReceiveSource;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Passes the broker's signals to consumers. Of the idle ones that take the same messages, a signal wakes only the one
 * that has waited longest, as the others would search in vain. Thread-safe.
 */
public final class CompetingConsumers {
    /** A consumer that has been woken takes what comes meanwhile. After this many signals it may be held up, and gets help. */
    private static final int SIGNALS_FOR_ONE = 16;

    private final Signals signals;
    private final Map<Object, Competition> competitions = new HashMap<>();

    public CompetingConsumers(Signals signals) {
        this.signals = signals;
    }

    /** The consumer gets every signal until it is idle. */
    public synchronized Member join(MessageSource source, WatchedSource watched) {
        Object key = source.source().map(CompetingConsumers::keyOf).orElse(source);
        Competition competition = competitions.computeIfAbsent(key, first -> new Competition(key, source));
        Member member = new Member(competition, watched);
        competition.add(member);
        signals.subscribe(competition);
        return member;
    }

    private static Object keyOf(ReceiveSource source) {
        return Arrays.asList(
                source.queue(),
                source.service(),
                source.contracts(),
                requireNonNull(source.filter()).id());
    }

    /** One consumer. Its methods are for one thread at a time. */
    public final class Member implements AutoCloseable {
        private final Competition competition;
        private final WatchedSource watched;

        /** Whether it has had a signal in the place of the idle consumers. Guarded by the competition. */
        private boolean chosen;

        private Member(Competition competition, WatchedSource watched) {
            this.competition = competition;
            this.watched = watched;
        }

        /** Call before each search, and whenever it could not act on a signal at once. */
        public void stopIdling() {
            competition.activate(this);
        }

        /**
         * Call when the consumer stops searching. If it may have left messages, an idle one goes on.
         *
         * @param holdsGroups whether it has locks, so that a new message may be for it alone
         */
        public void paused(boolean holdsGroups) {
            competition.pause(this, holdsGroups);
        }

        @Override
        public void close() {
            synchronized (CompetingConsumers.this) {
                if (competition.remove(this)) {
                    competitions.remove(competition.key, competition);
                    signals.unsubscribe(competition);
                }
            }
        }
    }

    /** The consumers of one source and filter. */
    private static final class Competition implements Signals.Listener {
        private final Object key;
        private final MessageSource source;
        private final Set<Member> active = new LinkedHashSet<>();
        private final Set<Member> idle = new LinkedHashSet<>();
        private int signalsSinceWake;

        Competition(Object key, MessageSource source) {
            this.key = key;
            this.source = source;
        }

        synchronized void add(Member member) {
            active.add(member);
        }

        synchronized void activate(Member member) {
            if (idle.remove(member)) {
                active.add(member);
            }
        }

        synchronized void pause(Member member, boolean holdsGroups) {
            boolean foundNothing = member.watched.isQuiet();
            if (foundNothing && !holdsGroups && active.remove(member)) {
                idle.add(member);
            } else if (!foundNothing && member.chosen) {
                activate(member);
                wakeOne();
            }
            member.chosen = false;
        }

        /** Returns whether no member is left. */
        synchronized boolean remove(Member member) {
            active.remove(member);
            idle.remove(member);
            if (member.chosen) {
                wakeOne();
            }
            return active.isEmpty() && idle.isEmpty();
        }

        @Override
        public @Nullable Set<Integer> services() {
            return source.services();
        }

        @Override
        public synchronized void arrived(int service) {
            active.forEach(member -> member.watched.changed());
            if (++signalsSinceWake >= SIGNALS_FOR_ONE || active.stream().noneMatch(member -> member.chosen)) {
                wakeOne();
            }
        }

        @Override
        public void stillWaiting(int service) {
            // They are messages that these consumers have refused, or that others hold.
        }

        @Override
        public synchronized void changed() {
            active.addAll(idle);
            idle.clear();
            active.forEach(member -> member.watched.changed());
        }

        private void wakeOne() {
            signalsSinceWake = 0;
            idle.stream().findFirst().ifPresent(member -> {
                activate(member);
                member.chosen = true;
                member.watched.changed();
            });
        }
    }
}
