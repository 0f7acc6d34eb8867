package dev.parley.engine.repair;

import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.failure.Failure;
import dev.parley.engine.failure.RootCauses;
import dev.parley.engine.selector.Selector;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The filters of a bulk repair. */
record Choice(
        List<Selector> selectors,
        @Nullable String causeId,
        @Nullable Duration olderThan,
        @Nullable Duration newerThan,
        boolean oneWay) {

    static final Choice ALL = new Choice(List.of(), null, null, null, false);

    Choice where(String text) {
        if (ArgumentChecks.given(text, "selector").isBlank()) {
            throw ArgumentChecks.invalid(
                    "The selector is blank, which would choose every message. Give one, or leave it out.");
        }
        return new Choice(
                Stream.concat(selectors.stream(), Stream.of(Selector.parse(text)))
                        .toList(),
                causeId,
                olderThan,
                newerThan,
                oneWay);
    }

    Choice ofCause(String id) {
        return new Choice(selectors, RootCauses.checkedId(id), olderThan, newerThan, oneWay);
    }

    Choice olderThan(Duration age) {
        return new Choice(selectors, causeId, checked(age), newerThan, oneWay);
    }

    Choice newerThan(Duration age) {
        return new Choice(selectors, causeId, olderThan, checked(age), oneWay);
    }

    Choice asOneWay() {
        return new Choice(selectors, causeId, olderThan, newerThan, true);
    }

    boolean takes(Failure failure, long now) {
        return (causeId == null || causeId.equals(failure.causeId()))
                && takes(failure.kept().at(), failure::fields, now);
    }

    boolean takes(long at, Supplier<Map<String, Object>> fields, long now) {
        Duration age = Duration.ofMillis(Math.max(0, now - at));
        return (olderThan == null || age.compareTo(olderThan) >= 0)
                && (newerThan == null || age.compareTo(newerThan) < 0)
                && selectors.stream().allMatch(selector -> selector.selects(fields.get()));
    }

    /** For the log. It is empty or starts with a comma. */
    String describe() {
        return (causeId == null ? "" : ", of cause " + causeId)
                + (olderThan == null ? "" : ", older than " + olderThan.toSeconds() + " s")
                + (newerThan == null ? "" : ", newer than " + newerThan.toSeconds() + " s")
                + (oneWay ? ", one-way if need be" : "")
                + selectors.stream()
                        .map(selector -> ", where " + selector.text())
                        .collect(Collectors.joining());
    }

    static Duration checked(Duration age) {
        if (ArgumentChecks.given(age, "age").isNegative()) {
            throw ArgumentChecks.invalid("An age of " + age + " is negative. Give zero or more.");
        }
        return age;
    }
}
