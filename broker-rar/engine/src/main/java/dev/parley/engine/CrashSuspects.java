package dev.parley.engine;

import dev.parley.BrokerException;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Fields;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Note;
import dev.parley.engine.store.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a message that kills the process. Thread-safe.
 *
 * <p>After an unclean stop, each attempt at a queue's first messages is stored before it is made. So is one at a message
 * that another node has left marked. An attempt that is found unfinished counts as a failure, and its message is from
 * then on tried while no other such message is. Only an attempt of that second sort can lead to the poison action, so a
 * message that merely ran beside the killer is not given up.
 */
final class CrashSuspects {

    private static final Logger LOG = LoggerFactory.getLogger(CrashSuspects.class);

    /** A killer further back comes to the front, as those before it commit. */
    private static final int FIRST_MESSAGES = 100;

    /** A consumer that keeps a message for longer than this does not hold up the others. */
    private static final long LONGEST_TURN_MILLIS = 60_000;

    private static final Blame DIED = Blame.of("The process stopped while the message was being delivered.");

    /**
     * The note of a dialog's suspect message.
     *
     * @param repeated whether an earlier attempt was found unfinished
     * @param unfinished whether the attempt has begun, and has not been counted
     */
    private record Attempt(UUID handle, long sequence, boolean repeated, boolean unfinished) {

        static Attempt decode(UUID handle, Content note) {
            Fields fields = new Fields(note);
            return new Attempt(handle, fields.number(), fields.flag(), fields.flag());
        }

        Note note() {
            return new Note(Note.Kind.ATTEMPT, handle, Fields.encode(new byte[0], sequence, repeated, unfinished));
        }

        Span span() {
            return new Span(Box.QUEUE, handle, sequence, sequence);
        }
    }

    private final Engine engine;
    private final MonotonicClock clock;
    private final Map<Integer, Integer> storedByQueue = new ConcurrentHashMap<>();
    private final Set<UUID> repeated = ConcurrentHashMap.newKeySet();

    /** The dialogs whose stored attempt is this node's own. */
    private final Set<UUID> own = ConcurrentHashMap.newKeySet();

    /** Those of them whose attempt was rolled back, and whose note is yet to be removed. */
    private final Set<UUID> survived = ConcurrentHashMap.newKeySet();

    /** The dialogs on which a reader has found an unfinished attempt of a node that is gone. */
    private final Set<UUID> abandoned = ConcurrentHashMap.newKeySet();

    /** The dialogs that had another node's unfinished attempt at the last look. */
    private Set<UUID> seenUnfinished = new HashSet<>();

    private volatile long stoppedAt = Long.MIN_VALUE;
    private @Nullable Receipts turn;
    private long turnUntil;

    CrashSuspects(Engine engine, MonotonicClock clock) {
        this.engine = engine;
        this.clock = clock;
    }

    void suspectBefore(long uncleanStop) {
        if (uncleanStop != stoppedAt) {
            storedByQueue.clear();
            stoppedAt = uncleanStop;
        }
    }

    boolean mayHaveBeenDelivered(Message message) {
        return message.enqueuedAt() < stoppedAt;
    }

    /**
     * Whether an attempt at it is stored first, and a listener gets it alone.
     *
     * @param hadElsewhere whether another node has had it and never counted that
     */
    boolean isSuspect(Pick pick, boolean hadElsewhere) {
        return isRepeated(pick)
                || ((hadElsewhere || mayHaveBeenDelivered(pick.message()))
                        && storedByQueue.getOrDefault(queueOf(pick), 0) < FIRST_MESSAGES);
    }

    /**
     * Reads what other nodes have stored of a locked message's attempts, before a new attempt replaces that. Returns
     * whether one is unfinished, which {@link #sweep} then counts.
     */
    boolean findsUncounted(Pick pick, Notes notes, boolean hadElsewhere) {
        UUID handle = pick.dialog().terms().handle();
        if ((!hadElsewhere && pick.message().failures().count() == 0) || own.contains(handle)) {
            return false;
        }
        Optional<Attempt> attempt = notes.get(Note.Kind.ATTEMPT, handle)
                .map(note -> Attempt.decode(handle, note))
                .filter(found -> found.sequence() == pick.message().sequence());
        if (attempt.isPresent() && !attempt.get().unfinished()) {
            repeated.add(handle);
        } else if (attempt.isPresent() && hadElsewhere) {
            abandoned.add(handle);
            return true;
        }
        return false;
    }

    boolean isRepeated(Pick pick) {
        return repeated.contains(pick.dialog().terms().handle());
    }

    /** Whether the transaction with these receipts may try a message that {@linkplain #isRepeated is repeated}. */
    synchronized boolean takeTurn(Receipts asker) {
        if (turn != asker && (turn == null || clock.millis() >= turnUntil)) {
            turn = asker;
            turnUntil = clock.millis() + LONGEST_TURN_MILLIS;
        }
        return turn == asker;
    }

    /** Stores that an attempt begins, in a transaction of its own. Returns false if the store would not take that. */
    boolean begin(Pick pick) {
        Attempt attempt =
                new Attempt(pick.dialog().terms().handle(), pick.message().sequence(), isRepeated(pick), true);
        survived.remove(attempt.handle());
        own.add(attempt.handle());
        try {
            write(attempt.note());
            storedByQueue.merge(queueOf(pick), 1, Integer::sum);
            return true;
        } catch (BrokerException e) {
            // The pool may be full of transactions that all wait here, and the next ones must not.
            storedByQueue.put(queueOf(pick), FIRST_MESSAGES);
            survived.add(attempt.handle());
            LOG.debug("An attempt on dialog {} is made without being stored first.", attempt.handle(), e);
            return false;
        }
    }

    /** The transaction is over, and the process has survived it. A commit removes the notes of its attempts by itself. */
    void finished(Receipts receipts, boolean committed) {
        if (committed) {
            own.removeAll(receipts.storedAttempts());
        } else {
            survived.addAll(receipts.storedAttempts());
        }
        if (!repeated.isEmpty()) {
            repeated.removeAll(receipts.storedAttempts());
            synchronized (this) {
                turn = turn == receipts ? null : turn;
            }
        }
    }

    void sweep() {
        removeSurvived(survived());
        try {
            // A reader that finds the attempt still unfinished reports it again.
            for (UUID handle : Set.copyOf(abandoned)) {
                abandoned.remove(handle);
                countIfUnfinished(handle, true);
            }
        } catch (BrokerException e) {
            LOG.debug("An unfinished attempt is counted later.", e);
        }
    }

    Set<UUID> survived() {
        return Set.copyOf(survived);
    }

    /** Removes the notes of these dialogs' attempts. The sweeper tries again for those that the store does not take. */
    void removeSurvived(Collection<UUID> dialogs) {
        try {
            for (UUID handle : dialogs) {
                if (survived.contains(handle)) {
                    write(new Note(Note.Kind.ATTEMPT, handle, null));
                    if (survived.remove(handle)) {
                        own.remove(handle);
                    }
                }
            }
        } catch (BrokerException e) {
            LOG.debug("The note of an attempt that was rolled back is removed later.", e);
        }
    }

    /**
     * Counts the attempts whose process has gone, as their groups are free. Returns false if one is left for the next
     * look. For one thread at a time.
     *
     * @param atStart whether this node is starting. Later on an attempt must be seen twice, as its node may be alive and
     *     about to remove it
     */
    boolean countUnfinished(boolean atStart) {
        Set<UUID> seenBefore = seenUnfinished;
        seenUnfinished = new HashSet<>();
        List<UUID> handles = new Views(engine)
                .notes(Note.Kind.ATTEMPT, (handle, note) -> handle).stream().toList();
        boolean allFree = handles.stream()
                .map(handle -> countIfUnfinished(handle, atStart || seenBefore.contains(handle)))
                .reduce(true, Boolean::logicalAnd);
        return allFree && seenUnfinished.isEmpty();
    }

    private boolean countIfUnfinished(UUID handle, boolean mayCount) {
        List<Runnable> afterCommit = new ArrayList<>();
        boolean free = engine.runAlone(statements -> {
            if (!statements.tryDialog(handle)) {
                return false;
            }
            Optional<HeldDialog> dialog = statements.held(handle).filter(held -> !held.isEnded());
            if (own.contains(handle)) {
                return true;
            }
            Optional<Attempt> attempt = statements
                    .notes()
                    .get(Note.Kind.ATTEMPT, handle)
                    .map(note -> Attempt.decode(handle, note))
                    .filter(found -> dialog.isPresent()
                            && !statements
                                    .store()
                                    .messages(found.span(), Budget.of(1))
                                    .isEmpty());
            if (attempt.isEmpty()) {
                repeated.remove(handle);
                statements.notes().set(Note.Kind.ATTEMPT, handle, null);
                return true;
            }
            if (attempt.get().unfinished() && !mayCount) {
                seenUnfinished.add(handle);
                return true;
            }
            repeated.add(handle);
            if (attempt.get().unfinished()) {
                statements.notes().set(new Attempt(handle, attempt.get().sequence(), true, false).note());
                Receipts.Source source = Receipts.Source.of(dialog.orElseThrow());
                afterCommit.add(() -> engine.poison()
                        .chargeCrash(
                                attempt.get().span(),
                                source,
                                DIED,
                                attempt.get().repeated()));
            }
            return true;
        });
        afterCommit.forEach(Runnable::run);
        return free;
    }

    private void write(Note note) {
        engine.runAlone(statements -> {
            statements.notes().set(note);
            return note;
        });
    }

    private int queueOf(Pick pick) {
        return engine.catalogs()
                .current()
                .ownQueueOf(pick.dialog().terms().service())
                .id();
    }
}
