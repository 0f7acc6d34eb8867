package dev.parley.engine.repair;

import dev.parley.MessageKind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.failure.QueueMessages;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.selector.MessageFields;
import dev.parley.engine.store.StoreViews.Placed;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the steps of a move or a purge: one for each plain message, and one for each dialog. */
record QueueSteps(
        QueueMessages messages,
        Catalog catalog,
        Choice choice,
        Cutoff cutoff,
        @Nullable MoveTarget target,
        Set<UUID> lastDialogs) {

    private static final int REMEMBERED_DIALOGS = 20_000;

    /** What a dialog has in its queue, added up a message at a time. */
    private static final class Contents {
        long chosen;
        long bytes;
        boolean whole = true;
        boolean closed;
        final Set<String> types = new HashSet<>();
    }

    /** A null service means a purge. */
    static BulkRequest.Steps of(StoreReads reads, String queue, @Nullable String service) {
        return (catalog, choice, cutoff, inOrder) -> {
            if (choice.causeId() != null) {
                throw ArgumentChecks.invalid(
                        "A move or a purge does not choose by cause. Use a selector, or replay or discard the failed messages.");
            }
            Set<Integer> services =
                    catalog.servicesOn(catalog.queue(QualifiedName.parse(queue)).id());
            MoveTarget target = service == null
                    ? null
                    : new MoveTarget(catalog.services().require(service, ErrorNumber.NO_SUCH_SERVICE, "service"));
            return new QueueSteps(
                            new QueueMessages(reads, services), catalog, choice, cutoff, target, new LinkedHashSet<>())
                    .list(inOrder);
        };
    }

    private Stream<RepairStep> list(boolean inOrder) {
        return (inOrder ? messages.inOrder().stream().flatMap(part -> part) : messages.byHandle())
                .flatMap(placed -> (QueueMessages.isPlain(placed) ? plainStep(placed) : dialogStep(placed)).stream());
    }

    private Optional<RepairStep> plainStep(Placed placed) {
        return cutoff.admitsArrival(placed.message().arrival()) && isChosen(placed)
                ? Optional.of(new PlainStep(placed, addresseeOf(placed), target))
                : Optional.empty();
    }

    /** Empty unless this is the dialog's first message, and some of its messages are chosen. */
    private Optional<RepairStep> dialogStep(Placed first) {
        HeldDialog dialog = HeldDialog.loaded(first.dialog());
        UUID handle = dialog.terms().handle();
        if (dialog.isEnded() || first.message().sequence() > dialog.inbox().next() || !isNew(handle)) {
            return Optional.empty();
        }
        Contents contents = new Contents();
        messages.ofDialog(handle).forEach(placed -> add(placed, contents));
        boolean free = contents.whole && contents.closed && DialogStep.isUntouched(dialog);
        return contents.chosen == 0
                ? Optional.empty()
                : Optional.of(new DialogStep(
                        messages, addresseeOf(first), contents.chosen, contents.bytes, contents.types, free, target));
    }

    /** A dialog can be listed for its first message and for its Error. One that is forgotten here is only left twice. */
    private boolean isNew(UUID handle) {
        if (lastDialogs.size() == REMEMBERED_DIALOGS) {
            lastDialogs.remove(lastDialogs.iterator().next());
        }
        return lastDialogs.add(handle);
    }

    /** The EndDialog or Error must be within the cutoff too, or the dialog was still open when the messages were counted. */
    private void add(Placed placed, Contents contents) {
        MessageKind kind = placed.message().kind();
        boolean admitted = cutoff.admitsArrival(placed.message().arrival());
        if (admitted && isChosen(placed)) {
            contents.chosen++;
            contents.bytes += placed.size();
            contents.types.add(placed.message().label().type());
        } else {
            contents.whole &= kind != MessageKind.APPLICATION;
            contents.closed |= admitted && (kind == MessageKind.END_DIALOG || kind == MessageKind.ERROR);
        }
    }

    private boolean isChosen(Placed placed) {
        return placed.message().kind() == MessageKind.APPLICATION
                && choice.takes(
                        placed.message().enqueuedAt(),
                        () -> MessageFields.of(new Received(
                                addresseeOf(placed).facts(),
                                placed.dialog().endpoint().group(),
                                placed.message())),
                        cutoff.now());
    }

    private Addressee addresseeOf(Placed placed) {
        ConversationEndpoint endpoint = placed.dialog().endpoint();
        return Addressee.of(endpoint.terms(), endpoint.group(), catalog);
    }
}
