package dev.parley.engine.repair;

import static java.util.Objects.requireNonNull;

import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.failure.Failure;
import dev.parley.engine.failure.FailureReader;
import dev.parley.engine.model.Removal;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.poison.Quarantine;
import dev.parley.engine.table.Tables;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.work.UnitOfWork;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of the bulk repairs that choose failed messages. */
record FailureSteps(StoreReads reads) {

    private record Discard(Failure failure) implements RepairStep {

        @Override
        public String service() {
            return failure.service();
        }

        @Override
        public @Nullable String group() {
            return null;
        }

        @Override
        public Outcome apply(Statements statements) {
            HeldMessages held = new HeldMessages(statements.unit());
            return Outcome.lock(statements.unit(), HeldMessages.locksOf(failure.place(), failure.id()))
                    .orElseGet(() -> {
                        if (held.read(failure.place(), failure.id()).isEmpty()) {
                            return Outcome.GONE;
                        }
                        held.take(failure.place(), failure.id(), Removal.OPERATOR);
                        return Outcome.DONE;
                    });
        }
    }

    private record Retry(String service, UUID id, long parkedAt) implements RepairStep {

        @Override
        public @Nullable String group() {
            return null;
        }

        @Override
        public Outcome apply(Statements statements) {
            UnitOfWork unit = statements.unit();
            if (!unit.tryLock(id)) {
                return new Outcome.Busy(id);
            }
            if (unit.rows()
                    .get(Tables.PARKED_GROUP, id)
                    .filter(parked -> parked.parkedAt() == parkedAt)
                    .isEmpty()) {
                return Outcome.GONE;
            }
            new Quarantine(unit).retry(id);
            return Outcome.DONE;
        }
    }

    BulkRequest.Steps replay(String queue) {
        return (catalog, choice, cutoff, inOrder) -> setAside(queue, catalog, choice, cutoff, inOrder)
                .filter(failure -> failure.kept().reason() != SetAsideReason.CORRECTED)
                .map(failure -> new ReplayStep(failure.place(), failure.kept(), choice.oneWay(), message -> message));
    }

    BulkRequest.Steps discard(String queue) {
        return (catalog, choice, cutoff, inOrder) ->
                setAside(queue, catalog, choice, cutoff, inOrder).map(Discard::new);
    }

    /** A null queue means all. */
    BulkRequest.Steps retry(@Nullable String queue) {
        return (catalog, choice, cutoff, inOrder) -> {
            FailureReader reader = new FailureReader(reads, catalog);
            return reader.parked()
                    .filter(queue == null ? failure -> true : meantFor(queue, catalog))
                    .filter(failure -> cutoff.admits(failure)
                            && choice.takes(
                                    choice.selectors().isEmpty() ? failure : reader.withHeaders(failure), cutoff.now()))
                    .map(failure -> new Retry(
                            failure.service(),
                            requireNonNull(failure.kept().addressee().group()),
                            failure.kept().at()));
        };
    }

    private Stream<Failure> setAside(String queue, Catalog catalog, Choice choice, Cutoff cutoff, boolean inOrder) {
        FailureReader reader = new FailureReader(reads, catalog);
        return (inOrder ? reader.setAsideInOrder() : Stream.concat(reader.skipped(), reader.deadLetters()))
                .filter(isOfDeadLetters(queue, catalog) ? failure -> true : meantFor(queue, catalog))
                .filter(failure -> cutoff.admits(failure) && choice.takes(failure, cutoff.now()));
    }

    /** The name DLQ counts even if no such queue exists, since there can be skipped messages without it. */
    private static boolean isOfDeadLetters(String queue, Catalog catalog) {
        QualifiedName name = QualifiedName.parse(queue);
        return name.equals(QualifiedName.parse(PoisonHandling.DEAD_LETTERS))
                || catalog.services()
                        .find(PoisonHandling.DEAD_LETTERS)
                        .filter(service -> catalog.queueOf(service.id()).name().equals(name))
                        .isPresent();
    }

    private static Predicate<Failure> meantFor(String queue, Catalog catalog) {
        QualifiedName name = QualifiedName.parse(queue);
        Queue found = name.equals(BuiltIn.MAILBOX_QUEUE.name()) ? BuiltIn.MAILBOX_QUEUE : catalog.queue(name);
        Optional<String> wanted = Optional.of(found.name().toString());
        return failure -> failure.queue().equals(wanted);
    }
}
