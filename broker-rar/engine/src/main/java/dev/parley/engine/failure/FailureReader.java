package dev.parley.engine.failure;

import static java.util.Objects.requireNonNull;

import dev.parley.Validation;
import dev.parley.admin.FailedMessage;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.SystemMessages;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.poison.Parking;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.DeadLetter;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoreViews.Placed;
import dev.parley.engine.table.SetAsideRow;
import dev.parley.engine.table.Tables;
import java.util.Iterator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Lists the failed messages without their bodies, with no lock and in bounded memory. */
public record FailureReader(StoreReads reads, Catalog catalog) {

    private static final int PAGE = 250;

    /** What waits for an operator, with at most {@code limit} from each place. */
    public Stream<Failure> unresolved(long limit) {
        return Stream.concat(
                parked().limit(limit),
                Stream.concat(
                        skipped()
                                .filter(failure -> failure.kept().reason() != SetAsideReason.CORRECTED)
                                .limit(limit),
                        deadLetters().limit(limit)));
    }

    /** Their messages have no headers and no conversation id: see {@link #withHeaders}. */
    public Stream<Failure> parked() {
        return QueueMessages.parkedGroups(reads).map(row -> {
            DialogFacts facts = DialogFacts.ofPost(row.dialog(), row.service());
            Message message = new Message(
                    row.sequenceNumber(),
                    new Message.Label(SystemMessages.kindOf(row.type()), row.type(), Validation.NONE),
                    Content.EMPTY,
                    row.parkedAt());
            SetAsideMessage poison = new SetAsideMessage(
                    new Parking(row).messageId(),
                    new Addressee(facts, row.id(), Priority.DEFAULT_LEVEL),
                    message,
                    row.parkedAt(),
                    SetAsideReason.POISON,
                    new Message.Failures(0, 0, row.cause()).rootCause());
            return failure(FailedMessage.Place.PARKED, poison, 0);
        });
    }

    /** Reads the headers and the dialog of a parked group's poison message, if that is still there. */
    public Failure withHeaders(Failure parked) {
        SetAsideMessage poison = parked.kept();
        return new MessageLookup(reads, catalog)
                .waiting(poison.dialog(), poison.sequenceNumber(), false)
                .map(found -> new SetAsideMessage(
                        poison.id(),
                        found.addressee(),
                        found.message(),
                        poison.at(),
                        poison.reason(),
                        poison.rootCause()))
                .map(found -> failure(FailedMessage.Place.PARKED, found, 0))
                .orElse(parked);
    }

    /** In the order in which they were set aside. */
    public Stream<Failure> skipped() {
        return QueueMessages.<StoreViews.Bodiless<SetAsideRow>>pages(last -> reads.views()
                        .rowsWithoutBodies(
                                Tables.SET_ASIDE,
                                last == null ? null : last.row().id(),
                                PAGE))
                .map(found -> failure(
                        FailedMessage.Place.SKIPPED,
                        SetAsideMessage.of(
                                found.row(),
                                Content.unloaded(found.bodySize(), found.row().envelope())),
                        found.bodySize()));
    }

    /** In no useful order. */
    public Stream<Failure> deadLetters() {
        return letters().byHandle().filter(QueueMessages::isPlain).map(this::deadLetter);
    }

    /** The skipped messages and the dead letters, merged by the time at which they were set aside. */
    public Stream<Failure> setAsideInOrder() {
        Source skipped = new Source(skipped().iterator());
        Source letters =
                new Source(letters().plainInOrder().map(this::deadLetter).iterator());
        return Stream.generate(() -> (skipped.nextAt() <= letters.nextAt() ? skipped : letters).take())
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow);
    }

    /** The service or mailbox that has this name. */
    public static Optional<Integer> idOf(Catalog catalog, String name) {
        return catalog.services()
                .find(name)
                .map(Service::id)
                .or(() -> catalog.mailboxes().find(name).map(Mailbox::id));
    }

    private QueueMessages letters() {
        return new QueueMessages(
                reads,
                catalog.services()
                        .find(PoisonHandling.DEAD_LETTERS)
                        .map(service -> Set.of(service.id()))
                        .orElse(Set.of()));
    }

    private Failure deadLetter(Placed letter) {
        return failure(
                FailedMessage.Place.DEAD_LETTER,
                DeadLetter.read(requireNonNull(letter.dialog().plain()), letter.message()),
                letter.size());
    }

    private Failure failure(FailedMessage.Place place, SetAsideMessage kept, long size) {
        return new Failure(
                place,
                kept,
                idOf(catalog, kept.service())
                        .map(service -> catalog.queueOf(service).name().toString()),
                size);
    }

    /** An iterator whose next failure can be looked at. */
    private static final class Source {

        private final Iterator<Failure> rest;
        private Optional<Failure> next = Optional.empty();

        Source(Iterator<Failure> rest) {
            this.rest = rest;
            take();
        }

        long nextAt() {
            return next.map(failure -> failure.kept().at()).orElse(Long.MAX_VALUE);
        }

        Optional<Failure> take() {
            Optional<Failure> taken = next;
            next = rest.hasNext() ? Optional.of(rest.next()) : Optional.empty();
            return taken;
        }
    }
}
