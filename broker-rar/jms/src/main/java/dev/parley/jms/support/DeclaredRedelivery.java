package dev.parley.jms.support;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.node.Catalogs;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The attempts and pauses that a server's configuration gives a queue. Thread-safe.
 *
 * <p>Each broker stores them only once, so that nodes whose configurations differ do not rewrite the catalog in turn.
 */
public final class DeclaredRedelivery {

    private final PoisonHandling wanted;
    private final boolean onlyIfUnchanged;
    private final Set<Catalogs> stored = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** A null stands for the default of the queues that JMS creates. Times are in milliseconds. */
    public DeclaredRedelivery(
            @Nullable Integer attempts, @Nullable Integer firstPause, @Nullable Integer longestPause) {
        this(attempts, firstPause, longestPause, false);
    }

    /** With {@code onlyIfUnchanged} they are the server's defaults, which leave a queue alone once it has settings of its own. */
    public DeclaredRedelivery(
            @Nullable Integer attempts,
            @Nullable Integer firstPause,
            @Nullable Integer longestPause,
            boolean onlyIfUnchanged) {
        this.onlyIfUnchanged = onlyIfUnchanged;
        PoisonHandling usual = PoisonHandling.DEAD_LETTERING;
        wanted = new PoisonHandling(
                usual.enabled(),
                usual.action(),
                requireNonNullElse(attempts, usual.maxAttempts()),
                firstPause,
                longestPause);
    }

    /** The queue keeps its status and its action, which the configuration has no attributes for. */
    public void applyOnce(Catalogs catalogs, int queueId) {
        if (stored.contains(catalogs)) {
            return;
        }
        catalogs.edit(draft -> {
            Queue queue = draft.queues().byId(queueId);
            PoisonHandling old = queue.poisonHandling();
            if (onlyIfUnchanged && !old.equals(PoisonHandling.DEAD_LETTERING)) {
                return;
            }
            draft.alterQueue(queue.with(new PoisonHandling(
                    old.enabled(), old.action(), wanted.maxAttempts(), wanted.backoff(), wanted.maxBackoff())));
        });
        stored.add(catalogs);
    }
}
