package dev.parley.engine.outbox;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Index;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.outbox.OutboxTable.Head;
import dev.parley.engine.outbox.OutboxTable.Refusal;
import dev.parley.engine.outbox.OutboxTable.RowKey;
import dev.parley.engine.sql.RequestedPost;
import dev.parley.engine.sql.WaitingRequests.Obstacle;
import dev.parley.engine.transaction.RequestApplier;
import dev.parley.engine.work.UnitOfWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one listing that are posted in one transaction. For one thread.
 *
 * <p>It has the first rows of each of its services, from the lowest id. An id is never a watermark, as transactions commit
 * in any order.
 */
final class OutboxBatch {

    static final int MOST_ROWS = 1_000;

    private static final long MOST_BYTES = 4 << 20;

    private final WaitingServices waiting;
    private final List<RowKey> keys = new ArrayList<>();
    private final List<Refusal> refusals = new ArrayList<>();
    private final Map<RowKey, RequestedPost> posts = new LinkedHashMap<>();
    private final Set<String> cutShort = new HashSet<>();
    private @Nullable String resumeAfter;

    /** {@code largestRow} is in bytes. With {@code oneService}, only the first service's rows are taken. */
    OutboxBatch(List<Head> heads, WaitingServices waiting, long largestRow, boolean oneService) {
        this.waiting = waiting;
        Map<String, Integer> taken = new HashMap<>();
        long bytes = 0;
        String previous = null;
        String service = heads.get(0).service();
        boolean more = heads.size() == MOST_ROWS;
        for (Head head : heads) {
            if (!head.service().equals(service)) {
                previous = service;
                service = head.service();
            }
            if (oneService && previous != null) {
                more = true;
                break;
            } else if (head.size() > largestRow) {
                refusals.add(tooLarge(head, largestRow));
            } else if (taken.merge(service, 1, Integer::sum) > waiting.allowance(service)) {
                cutShort.add(service);
            } else if (keys.isEmpty() || bytes + head.size() <= MOST_BYTES) {
                keys.add(head.key());
                bytes += head.size();
            } else {
                more = true;
                break;
            }
        }
        if (more) {
            cutShort.add(service);
            // A service that has had only the rest of a batch gets the whole of the next.
            resumeAfter = previous != null ? previous : service;
        }
    }

    /** The service behind which the next listing begins; null if none is left. */
    @Nullable
    String resumeAfter() {
        return resumeAfter;
    }

    void load(OutboxTable table) {
        Map<RowKey, OutboxRow> rows =
                table.load(keys, key -> refuse(key, "The database cannot read the row's text. Correct its encoding."));
        for (RowKey key : keys) {
            OutboxRow row = rows.get(key);
            if (row != null) {
                row.fault().ifPresentOrElse(fault -> refuse(key, fault), () -> posts.put(key, row.toPost()));
            }
        }
    }

    List<Refusal> refusals() {
        return refusals;
    }

    /** Returns the rows that were posted or set aside. Once a row has to wait, that service's later ones wait too. */
    List<RowKey> post(UnitOfWork unit, RequestApplier requests) {
        List<RowKey> posted = new ArrayList<>();
        Map<String, Integer> counts = new HashMap<>();
        Map<String, Obstacle> refused = new HashMap<>();
        posts.forEach((key, post) -> {
            String service = post.service();
            if (counts.putIfAbsent(service, 0) == null && mayYetBeCreated(unit, service)) {
                refused.put(service, WaitingServices.undefined(service));
            }
            if (refused.containsKey(service)) {
                return;
            }
            try {
                requests.post(post);
                posted.add(key);
                counts.merge(service, 1, Integer::sum);
            } catch (BrokerException e) {
                if (e.errorNumber() != BrokerException.QUEUE_FULL) {
                    throw e;
                }
                refused.put(service, WaitingServices.full(service, e));
            }
        });
        counts.forEach((service, count) -> waiting.took(service, count, refused.get(service)));
        cutShort.removeAll(refused.keySet());
        return posted;
    }

    /**
     * A broker drains before the applications that define its services have been deployed. A misspelling of an existing name
     * must not wait, as the table's collation may sort its rows among that service's.
     */
    private static boolean mayYetBeCreated(UnitOfWork unit, String service) {
        Index<String, Service> services = unit.catalog(
                        known -> known.services().find(service).isPresent())
                .services();
        return !service.isBlank()
                && services.find(service).isEmpty()
                && services.find(service.strip()).isEmpty()
                && services.spellingHint(service.strip()).isEmpty();
    }

    /** After {@link #post}: whether rows were left out that could go at once. */
    boolean leftRows() {
        return !cutShort.isEmpty();
    }

    private void refuse(RowKey key, String fault) {
        refusals.add(new Refusal(key, BrokerException.INVALID_ARGUMENT, fault));
    }

    private static Refusal tooLarge(Head head, long largestRow) {
        return new Refusal(
                head.key(),
                ErrorNumber.TOO_LARGE,
                "The row has %d bytes, and Parley loads at most %d. Send it in parts, or raise parley.maxBodySize and the heap."
                        .formatted(head.size(), largestRow));
    }
}
