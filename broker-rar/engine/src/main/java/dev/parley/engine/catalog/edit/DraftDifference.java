package dev.parley.engine.catalog.edit;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.Grant;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Ownership;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.catalog.object.Service;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two states of a {@link Draft}, cut down to what is needed to judge the changes between them: the objects that differ,
 * those that they name, the principals, and the permissions and owners of all these and of the database.
 */
public record DraftDifference(Catalog before, Catalog after) {
    static DraftDifference of(Draft draft, Draft.Mark from, Draft.Mark now) {
        Set<CatalogObject> added = new HashSet<>();
        Set<CatalogObject> removed = new HashSet<>();
        for (DraftLog.Step step : draft.log().since(from.steps())) {
            if (step.before() != null && !added.remove(step.before())) {
                removed.add(step.before());
            }
            if (step.after() != null && !removed.remove(step.after())) {
                added.add(step.after());
            }
        }
        Set<CatalogObject> after = Stream.concat(added.stream(), removed.stream())
                .flatMap(DraftDifference::idsNamedBy)
                .flatMap(draft::withId)
                .collect(Collectors.toCollection(HashSet::new));
        after.addAll(added);
        draft.principals().objects().forEach(after::add);
        after.addAll(Stream.concat(Stream.of(Securable.DATABASE), after.stream().map(Securable::of))
                .distinct()
                .flatMap(draft.grants()::on)
                .toList());
        Set<CatalogObject> before = new HashSet<>(after);
        before.removeAll(added);
        before.addAll(removed);
        return new DraftDifference(catalog(before, from), catalog(after, now));
    }

    private static Stream<Integer> idsNamedBy(CatalogObject object) {
        if (object instanceof Service service) {
            return Stream.concat(Stream.of(service.queue()), service.contracts().stream());
        } else if (object instanceof Contract contract) {
            return contract.messageTypes().keySet().stream();
        } else if (object instanceof MessageType type) {
            return Stream.ofNullable(type.schemaCollection());
        } else if (object instanceof EventNotification notification) {
            return Stream.of(notification.queue());
        } else if (object instanceof Grant grant) {
            return Stream.of(grant.on().id());
        }
        return object instanceof Ownership ownership ? Stream.of(ownership.of().id()) : Stream.empty();
    }

    private static Catalog catalog(Set<CatalogObject> objects, Draft.Mark at) {
        return new Catalog(0, new Definitions(at.nextId(), List.copyOf(objects), List.of(), at.options(), Map.of()));
    }
}
