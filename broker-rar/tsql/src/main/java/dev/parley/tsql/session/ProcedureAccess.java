package dev.parley.tsql.session;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.admin.DialogQuery;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.Selection;
import dev.parley.engine.transaction.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Keeps a procedure to its script's dialogs. It receives by handle, so it never touches another dialog's message. */
public record ProcedureAccess(SessionDialogs dialogs) implements DialogAccess {
    @Override
    public List<Received> receive(Statements statements, Selection selection) {
        QualifiedName queue = selection.queue();
        UUID dialog = selection.dialog();
        UUID group = selection.group();
        List<Received> received = new ArrayList<>();
        if (dialog == null && group == null) {
            EndpointInfo next = lockNext(statements, queue).orElse(null);
            if (next == null) {
                return received;
            }
            take(statements, selection, next.handle(), received);
            group = next.groupId();
        }
        if (received.size() != selection.top()) {
            DialogQuery<MessageInfo> messages = dialog != null
                    ? dialogs.messagesIn(queue).onDialog(dialog)
                    : dialogs.messagesIn(queue).inGroup(requireNonNull(group));
            dialogs.handlesOf(messages.stream().filter(message -> isAvailable(statements, queue, message)))
                    .forEach(handle -> take(statements, selection, handle, received));
        }
        return received;
    }

    @Override
    public Optional<UUID> nextGroup(Statements statements, QualifiedName queue) {
        return lockNext(statements, queue).map(EndpointInfo::groupId);
    }

    @Override
    public UUID require(UUID handle) {
        if (!dialogs.includes(handle)) {
            throw new ProcedureRun.Failure("It uses dialog " + handle + ", which this session did not begin.");
        }
        return handle;
    }

    private Optional<EndpointInfo> lockNext(Statements statements, QualifiedName queue) {
        return dialogs.next(queue, message -> isAvailable(statements, queue, message))
                .map(MessageInfo::endpoint);
    }

    private static void take(Statements statements, Selection selection, UUID handle, List<Received> received) {
        received.addAll(statements.receive(
                new Selection(selection.queue(), handle, null, selection.top() - received.size(), true)));
    }

    /** Whether the transaction can receive this message, whose group it then holds. */
    private boolean isAvailable(Statements statements, QualifiedName queue, MessageInfo message) {
        EndpointInfo side = message.endpoint();
        return dialogs.includes(side.handle())
                && !statements
                        .ownChanges(Optional.of(side.handle()), Optional.empty())
                        .hasConsumed(message)
                && (statements.holds(side.handle()) || tryLock(statements, queue, side));
    }

    /** Never waits. The script may hold the group, and it runs on this thread. */
    private static boolean tryLock(Statements statements, QualifiedName queue, EndpointInfo side) {
        if (statements.unit().isHeldByAnother(side.groupId())) {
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
