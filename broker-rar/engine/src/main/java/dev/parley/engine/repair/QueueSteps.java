package dev.parley.engine.repair;

import dev.parley.MessageKind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.failure.QueueMessages;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.selector.MessageFields;
import dev.parley.engine.store.StoreViews.Placed;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the steps of a move or a purge. For one listing.
 *
 * <p>A dialog's messages are taken only if its far side can send no more, and only all together, so that no reader meets a hole.
 */
final class QueueSteps {

    private final QueueMessages messages;
    private final Catalog catalog;
    private final Choice choice;
    private final Cutoff cutoff;
    private @Nullable UUID lastDialog;
    private boolean lastIsWhole;

    private QueueSteps(QueueMessages messages, Catalog catalog, Choice choice, Cutoff cutoff) {
        this.messages = messages;
        this.catalog = catalog;
        this.choice = choice;
        this.cutoff = cutoff;
    }

    /** A null target means a purge. */
    static BulkRequest.Steps of(StoreReads reads, String queue, @Nullable String target) {
        return (catalog, choice, cutoff) -> {
            if (choice.causeId() != null) {
                throw ArgumentChecks.invalid(
                        "A move or a purge does not choose by cause. Use a selector, or replay or discard the failed messages.");
            }
            Set<Integer> services =
                    catalog.servicesOn(catalog.queue(QualifiedName.parse(queue)).id());
            Service to =
                    target == null ? null : catalog.services().require(target, ErrorNumber.NO_SUCH_SERVICE, "service");
            return new QueueSteps(new QueueMessages(reads, services), catalog, choice, cutoff).list(to);
        };
    }

    private Stream<RepairStep> list(@Nullable Service target) {
        Stream<Placed> all = cutoff.isCounting()
                ? messages.byHandle()
                : Stream.concat(
                        messages.plainInOrder(), messages.byHandle().filter(placed -> !QueueMessages.isPlain(placed)));
        return all.filter(placed ->
                        cutoff.admitsArrival(placed.message().arrival()) && isApplications(placed) && isChosen(placed))
                .filter(placed -> !HeldDialog.loaded(placed.dialog()).isEnded())
                .map(placed -> new TakeStep(
                        placed,
                        addresseeOf(placed),
                        QueueMessages.isPlain(placed) || isWhollyChosen(placed.dialog()),
                        target));
    }

    private static boolean isApplications(Placed placed) {
        return placed.message().kind() == MessageKind.APPLICATION;
    }

    private boolean isChosen(Placed placed) {
        return choice.takes(
                placed.message().enqueuedAt(),
                () -> MessageFields.of(new Received(
                        addresseeOf(placed).facts(), placed.dialog().endpoint().group(), placed.message())),
                cutoff.now());
    }

    private Addressee addresseeOf(Placed placed) {
        ConversationEndpoint endpoint = placed.dialog().endpoint();
        return Addressee.of(endpoint.terms(), endpoint.group(), catalog);
    }

    /** The EndDialog or Error must be within the cutoff too, or the dialog was still open when the messages were counted. */
    private boolean isWhollyChosen(StoredDialog stored) {
        UUID handle = stored.endpoint().handle();
        if (!handle.equals(lastDialog)) {
            lastDialog = handle;
            lastIsWhole = TakeStep.canEnd(HeldDialog.loaded(stored))
                    && messages.ofDialog(handle)
                            .allMatch(placed ->
                                    cutoff.admitsArrival(placed.message().arrival())
                                            && (!isApplications(placed) || isChosen(placed)));
        }
        return lastIsWhole;
    }
}
