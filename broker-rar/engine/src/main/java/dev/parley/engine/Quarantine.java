package dev.parley.engine;

import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.PoisonHandling;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.catalog.Service;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Note;
import dev.parley.engine.store.Span;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * PARK, END_DIALOG and DEAD_LETTER: takes a message that has failed too often out of the readers' way, and an operator's ways on.
 *
 * <p>The stored count decides, so whoever holds the group next does it, on any node and after any crash.
 */
final class Quarantine {

    private static final Logger LOG = LoggerFactory.getLogger(Quarantine.class);
    private static final int POISONED = -40010;

    private final Engine engine;
    private final Holdings holdings;

    Quarantine(Engine engine, Holdings holdings) {
        this.engine = engine;
        this.holdings = holdings;
    }

    /** The picks before the first poison message. If that is the very first, it is dealt with. */
    List<Pick> screen(List<Pick> picks) {
        if (picks.isEmpty()) {
            return picks;
        }
        Queue queue = engine.catalogs()
                .current()
                .queueOf(picks.get(0).dialog().terms().service());
        List<Pick> sound = picks.stream()
                .takeWhile(pick -> !queue.poisonHandling()
                        .quarantines(pick.message().failures().count()))
                .toList();
        if (sound.isEmpty()) {
            isolate(queue, picks.get(0));
        }
        return sound;
    }

    void retry(UUID group) {
        release(group);
    }

    UUID skip(UUID group) {
        Pick poison = find(release(group));
        poison.dialog().consume(poison.message());
        return keep(poison);
    }

    UUID endDialog(UUID group, Ending ending) {
        Pick poison = find(release(group));
        poison.dialog().end(ending);
        return keep(poison);
    }

    private void isolate(Queue queue, Pick poison) {
        HeldDialog dialog = poison.dialog();
        Message message = poison.message();
        String subject = Poison.describe(
                dialog.terms().handle(), message.sequence(), message.label().type(), dialog.group());
        if (queue.poisonHandling().action() == PoisonHandling.Action.PARK) {
            holdings.notes().park(dialog.group(), Parking.of(poison, engine).encode());
            LOG.error(
                    "On queue {}, {} was rolled back {} times, so its group is now parked. Nothing is lost, and other groups go on."
                            + " Mend the cause, then retry the group, skip the message or end the dialog. The last failure: {}",
                    queue.name(),
                    subject,
                    message.failures().count(),
                    message.failures().lastCause());
        } else {
            dialog.terminate(new Ending.WithError(new DialogError(
                    POISONED,
                    "Message %d ('%s') could not be processed in %d attempts."
                            .formatted(
                                    message.sequence(),
                                    message.label().type(),
                                    message.failures().count()))));
            LOG.error(
                    "On queue {}, {} was rolled back {} times, so its dialog, if it has one, is now ended. It is kept {}. The last failure: {}",
                    queue.name(),
                    subject,
                    message.failures().count(),
                    setAside(queue, poison),
                    message.failures().lastCause());
        }
        holdings.groupOf(dialog).head(null);
    }

    /** Returns where it has gone. */
    private String setAside(Queue queue, Pick poison) {
        Catalog catalog = engine.catalogs().current();
        Endpoint.Terms terms = poison.dialog().terms();
        Service deadLetters = catalog.services()
                .find(PoisonHandling.DEAD_LETTERS)
                .filter(service -> service.id() != terms.service() && Sender.accepts(catalog, service.id()))
                .orElse(null);
        if (queue.poisonHandling().action() != PoisonHandling.Action.DEAD_LETTER || deadLetters == null) {
            return "as skipped message " + keep(poison);
        }
        OneShot shot = new OneShot(
                deadLetters.id(), catalog.nameOf(terms.service()), null, terms.priority(), 0, Endpoint.NEVER);
        Message.Label label = poison.message().label();
        holdings.posts()
                .add(
                        shot,
                        new Message.Label(MessageKind.APPLICATION, label.type(), label.validation()),
                        poison.message().content(),
                        engine.now(),
                        catalog);
        return "in " + PoisonHandling.DEAD_LETTERS;
    }

    private Parking release(UUID group) {
        holdings.group(Refusals.given(group, "conversation group id"));
        Content reason = holdings.notes()
                .get(Note.Kind.PARKED, group)
                .orElseThrow(() -> Refusals.invalid(
                        "Conversation group " + group + " is not parked. List those that are with parkedGroups()."));
        holdings.notes().unpark(group);
        return Parking.decode(group, reason);
    }

    private Pick find(Parking parking) {
        HeldDialog dialog = holdings.find(parking.dialog())
                .filter(found -> !found.isEnded())
                .orElse(null);
        Span span = new Span(Box.QUEUE, parking.dialog(), parking.sequenceNumber(), parking.sequenceNumber());
        List<Message> found = dialog == null ? List.of() : holdings.store().messages(span, Budget.of(1));
        if (dialog == null || found.isEmpty()) {
            throw Refusals.invalid(
                    "The message that parked group " + parking.id() + " has gone meanwhile. Retry the group instead.");
        }
        return new Pick(dialog, found.get(0));
    }

    private UUID keep(Pick poison) {
        UUID id = engine.newId();
        DialogFacts facts =
                DialogFacts.of(poison.dialog().terms(), engine.catalogs().current());
        holdings.notes().set(Note.Kind.SKIPPED, id, new Skipped(id, facts, poison.message(), engine.now()).encode());
        return id;
    }
}
