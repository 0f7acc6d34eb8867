package dev.parley.admin.diagnosis;

import dev.parley.admin.FailedMessage.Place;
import dev.parley.admin.FailureGroup;
import dev.parley.admin.Failures;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.view.Views;
import java.util.Optional;
import java.util.stream.Stream;

/** Reports the dead letters, skipped messages and parked groups, with one finding for each queue and root cause. */
record FailureChecks(CheckContext context) {

    private static final int MOST_CAUSES = 20;

    Stream<Fault> faults() {
        Failures failures = context.broker().views().failures(Views.FAILURE_SAMPLE);
        boolean more = !failures.isComplete() || failures.groups().size() > MOST_CAUSES;
        return failures.groups().stream()
                .limit(MOST_CAUSES)
                .flatMap(group -> Stream.concat(parked(group).stream(), setAside(group).stream())
                        .map(fault -> fault.withDetail(Optional.of(group.cause()))))
                .map(fault -> more
                        ? fault.withSentence(
                                "There are more failures than were read. The command failures counts them all.")
                        : fault);
    }

    /** A single parked group has a finding of its own already. */
    private Optional<Fault> parked(FailureGroup group) {
        return group.queue()
                .filter(queue -> group.count(Place.PARKED) > 1)
                .map(queue -> Fault.error(
                        Kind.GROUP_PARKED,
                        object(group),
                        "%d groups are parked for this cause. %s Mend the cause and retry them."
                                .formatted(group.count(Place.PARKED), period(group)),
                        Remedy.command(
                                context.broker().node(),
                                "retry",
                                "--all",
                                "--queue",
                                queue,
                                "--cause",
                                group.causeId())));
    }

    private Optional<Fault> setAside(FailureGroup group) {
        if (group.count(Place.DEAD_LETTER) + group.count(Place.SKIPPED) == 0) {
            return Optional.empty();
        }
        return Optional.of(
                Fault.warning(
                        Kind.MESSAGES_SET_ASIDE,
                        object(group),
                        "%d dead letters and %d skipped messages wait. %s Mend the cause and replay them."
                                .formatted(group.count(Place.DEAD_LETTER), group.count(Place.SKIPPED), period(group)),
                        group.queue()
                                .map(queue -> Remedy.command(
                                        context.broker().node(), "replay", queue, "--cause", group.causeId()))
                                .orElse(
                                        Remedy.advice(
                                                "Their service is not on this broker. Create it and replay them, or save their bodies and discard them."))));
    }

    private static String object(FailureGroup group) {
        return "cause " + group.causeId()
                + group.queue().map(queue -> " on queue " + queue).orElse("");
    }

    private static String period(FailureGroup group) {
        return "The first failed at %s, and the last at %s.".formatted(group.firstAt(), group.lastAt());
    }
}
