package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** CREATE EVENT NOTIFICATION on a queue. It has no ALTER, so a deployment that changes one replaces it. */
record NotificationDefinition(
        ScriptPosition at,
        Name name,
        Reference<QualifiedName> queue,
        Set<EventNotification.Event> events,
        String service,
        boolean fanIn)
        implements PlainDefinition {

    static Subject subject(Name name, QualifiedName queue) {
        return Subject.ignoringCase(Kind.NOTIFICATION, QualifiedName.quote(name.text()) + " on " + queue);
    }

    static EventNotification.Key key(Draft draft, Name name, Reference<QualifiedName> queue) {
        return new EventNotification.Key(queue.in(draft.queues()).id(), name);
    }

    @Override
    public Subject subject() {
        return subject(name, queue.name());
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.notifications().find(key(draft, name, queue)).map(EventNotification::id);
    }

    @Override
    public void execute(Draft draft) {
        draft.createNotification(name, queue.in(draft.queues()), events, service, fanIn);
    }

    @Override
    public Map<String, String> options() {
        return Map.of("the events and the service", new TreeSet<>(events) + " " + fanIn + " " + service);
    }

    @Override
    public void alter(Draft draft, String option) {
        EventNotification present = draft.notifications().get(key(draft, name, queue));
        if (!present.events().equals(events) || !present.service().equals(service) || present.fanIn() != fanIn) {
            draft.drop().notification(present);
            execute(draft);
        }
    }
}
