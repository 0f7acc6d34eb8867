package dev.parley.engine.node;

import dev.parley.engine.sql.RequestedDialog;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The dialogs that a statement is waiting to use, so that their requests from SQL are applied first. Thread-safe. */
public final class WantedDialogs {

    private final Set<RequestedDialog> wanted = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Runnable wake;

    /** Says that a thread serves them from now on, and how to wake it. */
    public void servedBy(Runnable wakeThread) {
        wake = wakeThread;
    }

    public boolean areServed() {
        return wake != null;
    }

    public void add(RequestedDialog dialog) {
        Runnable known = wake;
        if (known != null) {
            wanted.add(dialog);
            known.run();
        }
    }

    public List<RequestedDialog> takeAll() {
        List<RequestedDialog> taken = List.copyOf(wanted);
        taken.forEach(wanted::remove);
        return taken;
    }
}
