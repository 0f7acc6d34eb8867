package dev.parley.tsql.session;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Service;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells a script that has waited in vain what may be holding up the reply. It says each thing once. */
public final class WaitNotices {
    private final ScriptBroker broker;
    private final SessionUsers users;
    private final SessionProcedures procedures;
    private final SessionOutput output;
    private final Set<Integer> told = new HashSet<>();
    private boolean toldOfTransmission;

    public WaitNotices(ScriptBroker broker, SessionUsers users, SessionProcedures procedures, SessionOutput output) {
        this.broker = broker;
        this.users = users;
        this.procedures = procedures;
        this.output = output;
    }

    public void afterVainWait(ScriptPosition at, QualifiedName awaited) {
        tellOfProcedures(at, awaited);
        if (!toldOfTransmission && users.current().isOwner()) {
            broker.views().transmissionQueue().withoutBodies().page(1).rows().stream()
                    .flatMap(message -> message.transmissionStatus().stream())
                    .filter(status -> !status.isEmpty())
                    .forEach(status -> {
                        toldOfTransmission = true;
                        output.notice(new Notice(
                                at, "Nothing was received, and a message waits in the transmission queue. " + status));
                    });
        }
    }

    /** Names each other queue that has a procedure and messages. */
    private void tellOfProcedures(ScriptPosition at, QualifiedName awaited) {
        Catalog catalog = broker.catalogs().current();
        List<Service> served = catalog.services().all().stream()
                .filter(service -> isUntold(catalog.queueOf(service.id()), awaited))
                .filter(users.authorizer()::maySee)
                .toList();
        if (served.isEmpty()) {
            return;
        }
        Set<Integer> withMessages = broker.views().reads().store().servicesWithMessages();
        for (Service service : served) {
            Queue queue = catalog.queueOf(service.id());
            if (withMessages.contains(service.id()) && told.add(queue.id())) {
                String procedure = queue.activation().procedure();
                String reason = procedures.has(procedure)
                        ? " takes only the messages of dialogs that this session began. Send them in the same run"
                        : " does not run, as this session does not have it. Create it and send them in the same run";
                output.notice(new Notice(
                        at,
                        "Nothing was received, and messages wait in queue " + queue.name()
                                + ". Its activation procedure " + procedure + reason
                                + ", or have a message-driven bean, a listener or a RECEIVE read them."));
            }
        }
    }

    private boolean isUntold(Queue queue, QualifiedName awaited) {
        return queue.activation().procedure() != null
                && !(procedures.has(queue.activation().procedure()) && procedures.hasMessagesIn(queue))
                && !queue.name().equals(awaited)
                && !told.contains(queue.id());
    }
}
