package dev.parley.sqlite;

import dev.parley.sqlite.statement.Write;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The dialogs whose next message has changed lately. A dialog is listed at the rank of its next message, which may be
 * among ranks that a search has already read. Only the services that searches ask about are recorded. Thread-safe.
 */
final class HeadJournal {

    /** The changes since a version. {@code handles} is empty if they are not all known. */
    record Changes(long version, Optional<Set<UUID>> handles) {}

    private record Entry(long version, UUID handle) {}

    private static final class Log {
        final Deque<Entry> entries = new ArrayDeque<>(0);

        /** The entries have all the changes after this version. */
        long completeAfter;

        Log(long version) {
            completeAfter = version;
        }
    }

    private static final int MOST_SERVICES = 4_096;
    private static final int MOST_ENTRIES = 4_096;

    private final LockTable locks;

    /** The logs by service, the least recently asked about first. */
    private final Map<Integer, Log> logs = new LinkedHashMap<>();

    private long version;

    HeadJournal(LockTable locks) {
        this.locks = locks;
    }

    /** Call after the commit of these writes, and before their locks are freed. */
    synchronized void committed(List<Write> writes) {
        if (logs.isEmpty()) {
            return;
        }
        for (Write write : writes) {
            boolean known = switch (write.step()) {
                case FIND_OLDEST -> record(write.idAt(0));
                case MOVE_PLAIN -> record(write.idAt(1));
                case NOTE_ARRIVAL -> {
                    // An arrival behind the head matters only to a holder that has consumed the head.
                    record(write.idAt(0));
                    yield true;
                }
                case SHOW_GROUP -> false;
                default -> true;
            };
            if (!known) {
                logs.clear();
                return;
            }
        }
    }

    /** Records a change to a dialog. Returns false if no open transaction has read it, so that its service is unknown. */
    synchronized boolean record(UUID handle) {
        Optional<Integer> service = logs.isEmpty() ? Optional.empty() : locks.serviceOfLocked(handle);
        service.map(logs::get).ifPresent(log -> {
            log.entries.add(new Entry(++version, handle));
            if (log.entries.size() > MOST_ENTRIES) {
                log.completeAfter = log.entries.remove().version();
            }
        });
        return service.isPresent();
    }

    synchronized Changes since(Set<Integer> services, long since) {
        Set<UUID> handles = new LinkedHashSet<>();
        boolean complete = true;
        for (int service : services) {
            Log log = logs.remove(service);
            // A new log gets a version of its own, so that it is complete for no earlier caller.
            log = log == null ? new Log(++version) : log;
            logs.put(service, log);
            complete &= since >= log.completeAfter;
            for (Iterator<Entry> latest = log.entries.descendingIterator(); complete && latest.hasNext(); ) {
                Entry entry = latest.next();
                if (entry.version() <= since) {
                    break;
                }
                handles.add(entry.handle());
            }
        }
        while (logs.size() > Math.max(MOST_SERVICES, services.size())) {
            logs.remove(logs.keySet().iterator().next());
        }
        return new Changes(version, complete ? Optional.of(handles) : Optional.empty());
    }
}
