package dev.parley.engine.selector;

import dev.parley.engine.message.HeaderKeys;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a condition needs in order to be true: that the message has one of these correlation ids or message ids. */
public record WantedIds(Set<String> correlationIds, Set<String> messageIds) {

    /** For a condition that is true only if the field has one of the values. */
    static Optional<WantedIds> of(String field, Set<String> values) {
        return switch (field) {
            case HeaderKeys.CORRELATION_ID -> Optional.of(new WantedIds(values, Set.of()));
            case HeaderKeys.MESSAGE_ID -> Optional.of(new WantedIds(Set.of(), values));
            default -> Optional.empty();
        };
    }

    /** For conditions joined by AND. */
    static Optional<WantedIds> ofAll(List<Optional<WantedIds>> parts) {
        return parts.stream()
                .flatMap(Optional::stream)
                .min(Comparator.comparingInt(ids -> ids.correlationIds.size() + ids.messageIds.size()));
    }

    /** For conditions joined by OR. */
    static Optional<WantedIds> ofAny(List<Optional<WantedIds>> parts) {
        WantedIds all = new WantedIds(new HashSet<>(), new HashSet<>());
        for (Optional<WantedIds> part : parts) {
            if (part.isEmpty()) {
                return part;
            }
            all.correlationIds.addAll(part.get().correlationIds);
            all.messageIds.addAll(part.get().messageIds);
        }
        return Optional.of(all);
    }
}
