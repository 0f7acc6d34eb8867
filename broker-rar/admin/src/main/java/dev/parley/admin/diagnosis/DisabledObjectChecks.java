package dev.parley.admin.diagnosis;

import dev.parley.admin.ParkedGroup;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.Queue;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a disabled broker, disabled queues, and parked groups. */
record DisabledObjectChecks(CheckContext context) {

    private static final int MOST_PARKED = 20;

    Stream<Fault> faults() {
        return Stream.of(
                        broker().stream(),
                        context.catalog().queues().all().stream().flatMap(queue -> queue(queue).stream()),
                        parked())
                .flatMap(faults -> faults);
    }

    Optional<Fault> broker() {
        if (context.catalog().options().restored()) {
            // The remedy is only advice, because the wrong statement would have messages processed twice.
            return Optional.of(Fault.error(
                    Kind.BROKER_DISABLED,
                    "the broker",
                    "It was restored, and the original may have moved on since the backup, or may still be running.",
                    Remedy.advice(DatabaseOptions.RESTORED)));
        }
        return context.catalog().options().enabled()
                ? Optional.empty()
                : Optional.of(Fault.error(
                        Kind.BROKER_DISABLED,
                        "the broker",
                        "It is disabled, so listeners get nothing, and all that is sent stays in the transmission queue.",
                        Remedy.statement("ALTER DATABASE CURRENT SET ENABLE_BROKER")));
    }

    Optional<Fault> queue(Queue queue) {
        if (queue.enabled()) {
            return Optional.empty();
        }
        Fault fault = Fault.error(
                Kind.QUEUE_DISABLED,
                "queue " + queue.name(),
                "It is disabled, so nothing can be received from it, and what is sent to it stays in the transmission queue.",
                Remedy.statement(queue.enablingStatement()));
        Queue.Poisoning poisoning = queue.lastPoisoning();
        if (poisoning == null) {
            return Optional.of(fault.withSentence("A statement switched it off."));
        }
        String poison = "message %d of dialog %s".formatted(poisoning.sequence(), poisoning.dialog());
        Instant at = Instant.ofEpochMilli(poisoning.at());
        return FailedMessage.of(context, queue, poisoning.dialog(), poisoning.sequence())
                .map(evidence -> fault.withSentence(
                                "It went off at %s, and %s has been rolled back %d times. Mend the cause or end that dialog first, or it goes off again."
                                        .formatted(at, poison, evidence.failures()))
                        .withDetail(Optional.of(evidence.text())))
                .or(() -> Optional.of(fault.withSentence(
                        "The last poison message that switched it off, at %s, has gone.".formatted(at))));
    }

    private Stream<Fault> parked() {
        List<ParkedGroup> groups =
                context.broker().views().parkedGroups().page(MOST_PARKED + 1).rows();
        return groups.stream()
                .limit(MOST_PARKED)
                .map(this::parked)
                .map(fault -> groups.size() > MOST_PARKED
                        ? fault.withSentence("More groups are parked than the " + MOST_PARKED + " that are listed.")
                        : fault);
    }

    private Fault parked(ParkedGroup group) {
        Catalog catalog = context.catalog();
        Optional<String> evidence = catalog.services()
                .find(group.service())
                .flatMap(service -> FailedMessage.of(
                        context, catalog.queueOf(service.id()), group.dialog(), group.sequenceNumber()))
                .map(FailedMessage::text);
        return Fault.error(
                        Kind.GROUP_PARKED,
                        "conversation group " + group.id(),
                        ("It was parked at %s, because message %d ('%s') of dialog %s, for service '%s', was rolled back too often."
                                        + " Mend the cause and retry it. In place of retry, skip passes over the message and end-parked ends its dialog. Give those the group and then the message's id, %s.")
                                .formatted(
                                        group.parkedAt(),
                                        group.sequenceNumber(),
                                        group.type(),
                                        group.dialog(),
                                        group.service(),
                                        group.messageId()),
                        Remedy.command(
                                context.broker().node(), "retry", group.id().toString()))
                .withDetail(evidence.or(() -> Optional.of("The last failure: " + group.cause())));
    }
}
