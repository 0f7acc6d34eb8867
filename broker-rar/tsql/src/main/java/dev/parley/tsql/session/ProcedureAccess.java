package dev.parley.tsql.session;

import dev.parley.BrokerException;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.Selection;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.view.OwnChanges;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Keeps a procedure to its script's dialogs. It receives by handle, so it never touches another dialog's message. */
public record ProcedureAccess(SessionDialogs dialogs) implements DialogAccess {
    private static final Comparator<MessageInfo> BEST_FIRST = Comparator.<MessageInfo>comparingInt(
                    message -> -message.endpoint().priority())
            .thenComparingLong(MessageInfo::queuingOrder);

    private record Side(UUID handle, UUID group) {}

    @Override
    public List<Received> receive(Statements statements, Selection selection) {
        List<Side> wanted = waiting(statements, selection.queue()).stream()
                .filter(side -> selection.dialog() == null || side.handle().equals(selection.dialog()))
                .filter(side -> selection.group() == null || side.group().equals(selection.group()))
                .toList();
        UUID group = lockFirstFree(statements, selection.queue(), wanted).orElse(null);
        List<Received> received = new ArrayList<>();
        for (Side side : wanted) {
            int left = selection.top() - received.size();
            if (left != 0 && side.group().equals(group) && tryLock(statements, selection.queue(), side)) {
                received.addAll(statements.receive(new Selection(selection.queue(), side.handle(), null, left, true)));
            }
        }
        return received;
    }

    @Override
    public Optional<UUID> nextGroup(Statements statements, QualifiedName queue) {
        return lockFirstFree(statements, queue, waiting(statements, queue));
    }

    @Override
    public UUID require(UUID handle) {
        if (!dialogs.includes(handle)) {
            throw new ProcedureRun.Failure("It uses dialog " + handle + ", which this session did not begin.");
        }
        return handle;
    }

    /** The sides that still have a message for this transaction, in the order of RECEIVE. */
    private List<Side> waiting(Statements statements, QualifiedName queue) {
        OwnChanges changes = statements.ownChanges(Optional.empty(), Optional.empty());
        return dialogs.waitingIn(queue)
                .filter(message -> !changes.hasConsumed(message))
                .sorted(BEST_FIRST)
                .map(message -> sideOf(statements, message.endpoint()))
                .distinct()
                .toList();
    }

    /** The view does not show a MOVE that this transaction has made. */
    private static Side sideOf(Statements statements, EndpointInfo listed) {
        UUID handle = listed.handle();
        return new Side(
                handle,
                statements.holds(handle) ? statements.unit().dialog(handle).group() : listed.groupId());
    }

    private static Optional<UUID> lockFirstFree(Statements statements, QualifiedName queue, List<Side> sides) {
        return sides.stream()
                .filter(side -> tryLock(statements, queue, side))
                .findFirst()
                .map(Side::group);
    }

    /** Never waits. The script may hold the group, and it runs on this thread. */
    private static boolean tryLock(Statements statements, QualifiedName queue, Side side) {
        if (statements.unit().isHeldByAnother(side.group())) {
            return false;
        }
        try {
            statements.receive(new Selection(queue, side.handle(), null, 0, true));
        } catch (BrokerException e) {
            // Another reader may have ended the dialog since it was listed.
            if (e.errorNumber() == BrokerException.NO_SUCH_DIALOG) {
                return false;
            }
            throw e;
        }
        return statements.holds(side.handle());
    }
}
