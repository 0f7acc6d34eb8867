package dev.parley.engine.admission;

import dev.parley.engine.catalog.object.Quota;
import dev.parley.engine.model.Volume;
import java.util.OptionalDouble;

/**
 * What counts towards the quota of a queue, or of the transmission queue.
 *
 * @param held its application messages, delayed ones included
 */
public record QuotaUse(Quota quota, Volume held) {

    /** The share of the limit that is nearest, where 1 is all of it. Empty if there is no limit. */
    public OptionalDouble share() {
        return quota.limits().stream().mapToDouble(this::shareOf).max();
    }

    public double shareOf(Quota.Limit limit) {
        return (double) limit.of(held) / limit.most();
    }

    /** Whether one more message of the average size would be refused. */
    public boolean hasReached(Quota.Limit limit) {
        return limit.isExceededBy(held, new Volume(1, Math.max(1, held.bytes() / Math.max(1, held.messages()))));
    }
}
