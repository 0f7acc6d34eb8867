package dev.parley.engine.outbox;

import dev.parley.BrokerException;
import dev.parley.engine.sql.WaitingRequests.Obstacle;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The services that have lately been unable to take rows. Only a few of their rows are loaded at a time, as most would be
 * refused again. For one thread.
 */
final class WaitingServices {

    /** {@code refusal} is null once the service has taken rows again. */
    private record Allowance(int rows, @Nullable Obstacle refusal) {}

    private final Map<String, Allowance> allowances = new HashMap<>();
    private final Set<String> listed = new HashSet<>();

    /** How many rows of this service the next batch may have. */
    int allowance(String service) {
        listed.add(service);
        Allowance known = allowances.get(service);
        return known == null ? OutboxBatch.MOST_ROWS : known.rows();
    }

    /** {@code refusal} says why the service took no more than these rows; null if it refused none. */
    void took(String service, int rows, @Nullable Obstacle refusal) {
        if (refusal != null) {
            allowances.put(service, new Allowance(2 * rows + 1, refusal));
        } else {
            allowances.computeIfPresent(
                    service,
                    (unused, known) ->
                            known.rows() >= OutboxBatch.MOST_ROWS ? null : new Allowance(2 * known.rows(), null));
        }
    }

    /** Forgets the services that have had no rows since the last call. */
    void endRound() {
        allowances.keySet().retainAll(listed);
        listed.clear();
    }

    Optional<Obstacle> obstacle() {
        return allowances.entrySet().stream()
                .filter(entry -> entry.getValue().refusal() != null)
                .min(Map.Entry.comparingByKey())
                .map(entry -> entry.getValue().refusal());
    }

    static Obstacle undefined(String service) {
        return new Obstacle(
                "Service '%s' does not exist, so its rows wait in their order.".formatted(service),
                "Create the service, or correct to_service in those rows.",
                Optional.empty());
    }

    static Obstacle full(String service, BrokerException refusal) {
        return new Obstacle(
                "The queue of service '%s' has no room, so its rows wait in their order.".formatted(service),
                "Make room as the error says.",
                Optional.ofNullable(refusal.getMessage()));
    }
}
