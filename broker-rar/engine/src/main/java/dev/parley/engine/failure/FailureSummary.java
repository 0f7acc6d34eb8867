package dev.parley.engine.failure;

import dev.parley.admin.FailedMessage;
import dev.parley.admin.FailureGroup;
import dev.parley.admin.Failures;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Failed messages, counted by queue and root cause. */
public record FailureSummary(List<FailureGroup> groups, boolean isComplete) implements Failures {

    private static final int MOST_GROUPS = 1_000;

    /** Stands for all causes beyond the limit. It selects no message. */
    private static final String OTHER_CAUSES = "00000000";

    private record Key(Optional<String> queue, String causeId) {}

    private record Group(
            Optional<String> queue,
            String causeId,
            String cause,
            Map<FailedMessage.Place, Long> counts,
            Instant firstAt,
            Instant lastAt)
            implements FailureGroup {

        static Group of(Key key, Failure failure) {
            String cause =
                    key.causeId().equals(OTHER_CAUSES) ? "Other causes" : RootCauses.firstLine(failure.rootCause());
            return new Group(
                    key.queue(),
                    key.causeId(),
                    cause,
                    Map.of(failure.place(), 1L),
                    failure.failedAt(),
                    failure.failedAt());
        }

        Group plus(Group more) {
            Map<FailedMessage.Place, Long> sums = new EnumMap<>(counts);
            more.counts.forEach((place, count) -> sums.merge(place, count, Long::sum));
            return new Group(
                    queue,
                    causeId,
                    cause.equals(more.cause) ? cause : RootCauses.patternOf(more.cause),
                    sums,
                    Collections.min(List.of(firstAt, more.firstAt)),
                    Collections.max(List.of(lastAt, more.lastAt)));
        }

        @Override
        public long count(FailedMessage.Place place) {
            return counts.getOrDefault(place, 0L);
        }

        long total() {
            return counts.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    /** Reads at most {@code limit} messages from each place. */
    public static Failures of(FailureReader reader, long limit) {
        Map<Key, Group> groups = new LinkedHashMap<>();
        Map<FailedMessage.Place, Long> seen = new EnumMap<>(FailedMessage.Place.class);
        reader.unresolved(limit + 1).forEach(failure -> {
            if (seen.merge(failure.place(), 1L, Long::sum) <= limit) {
                Key own = new Key(failure.queue(), failure.causeId());
                Key key = groups.size() < MOST_GROUPS || groups.containsKey(own)
                        ? own
                        : new Key(own.queue(), OTHER_CAUSES);
                groups.merge(key, Group.of(key, failure), Group::plus);
            }
        });
        return new FailureSummary(
                groups.values().stream()
                        .sorted(Comparator.comparingLong(Group::total).reversed())
                        .map(FailureGroup.class::cast)
                        .toList(),
                seen.values().stream().allMatch(count -> count <= limit));
    }
}
